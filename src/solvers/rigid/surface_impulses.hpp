// What the movers give to surfaces, for the book of loads.
#pragma once

#include "solvers/rigid/partition.hpp"
#include "state/load_book.hpp"

namespace trundle::rigid {

/// Of the step from `time` on that the islands have just taken, and of the movers that slept through it.
LoadSample impulses_on_surfaces(const Stage& stage, const Partition& partition,
                                std::span<const Outcome> outcomes, double time, double duration);

}  // namespace trundle::rigid
