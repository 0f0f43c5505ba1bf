// A program's orders to bodies and motors, under any solver.
#pragma once

#include "state/state.hpp"

namespace trundle {

/// These two give what was last ordered, whether or not the run has gone on since. The joint must have a
/// motor.
HeldLoad held_load(const State& state, std::uint64_t body);
double motor_target(const Model& model, const State& state, std::size_t joint);

/// An order for what acts already is dropped, so that it disturbs nothing.
void order_load(std::uint64_t body, const HeldLoad& load, State& state);
void order_target(std::size_t joint, std::optional<double> target, State& state);

/// Puts the orders into effect, wakes the bodies that they concern, and starts the wait for rest again.
void carry_out_orders(const Model& model, State& state);

/// False once one of its bodies has been removed.
bool is_whole(const Joint& joint, const Bodies& bodies);

}  // namespace trundle
