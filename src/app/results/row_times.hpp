// When things are written: at the start, at each multiple of an interval as nearly as the run can, and at the
// end.
#pragma once

#include "solvers/run.hpp"

namespace trundle {

/// The first multiple of `interval` after the time `last`. Infinite if the interval is 0.
double due_after(const Run& run, double last, double interval);

/// The time of the tables' rows that follow those of `last`. The scene has a duration.
double next_row_time(const Run& run, double last);

/// The time to advance to on the way to `wanted`: ahead of the run, and not past `end`.
double reachable_time(const Run& run, double wanted, double end);

}  // namespace trundle
