#pragma once

#include "scene/model.hpp"

namespace trundle {

/// Puts a ball on a surface that holds it, with no depth, and makes its velocity and spin those of rolling.
/// `table` is the ball's.
void hold_ball(const Table& table, const Surface& surface, Ball& ball);

}  // namespace trundle
