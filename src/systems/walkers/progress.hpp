// Keeping count of walkers: who gets on, who has left, and where they crowd.
#pragma once

#include "state/state.hpp"

namespace trundle::walking {

/// Call when a walker has looked for its way, which was `before` long and is now `way`.
void note_progress(const PeriodicCell& cell, double time, double before, double way, double radius,
                   Walker& walker);

/// The indices of the bodies of those who have long made no progress.
std::vector<std::uint32_t> find_stalled(const State& state);
/// Warns once in a run, with names and places.
void warn_of_stall(const Model& model, State& state);

/// Call with the bodies that were found in outlets.
void note_departures(const Model& model, std::span<const std::uint32_t> leavers, State& state);

/// Counts the walkers on each square metre, if that is due.
void take_census(const Model& model, State& state);

}  // namespace trundle::walking
