// The kick and drift of named balls and bodies, one at a time and in double precision.
#pragma once

#include "state/state.hpp"

namespace trundle {

/// Takes up the motion that `solve_body_velocities` found, moves the bodies, and clears their loads.
Speeds move_bodies(State& state);

/// Turns the loads into the motion after the coming kick, and notes which bodies are at rest.
void solve_body_velocities(const Model& model, State& state);

/// Brings the velocities up to the clock's time, and clears the loads.
void synchronise_bodies(State& state);

}  // namespace trundle
