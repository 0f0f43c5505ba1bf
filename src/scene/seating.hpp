#pragma once

#include "scene/model.hpp"

namespace trundle {

/// Moves a ball along the surface's normal to the depth at which the contact carries its weight.
/// Returns the place under it, in the world's frame.
Nearest seat_ball(Ball& ball, const Surface& surface, const Model& model, double time);

/// Sets the ball's spin, or its velocity, from the other, so that it does not slip on its seat.
void complete_rolling(Ball& ball, const Surface& surface, double time, const Nearest& seat, bool has_spin);

}  // namespace trundle
