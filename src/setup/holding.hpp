#pragma once

#include "io/document/field.hpp"
#include "state/start.hpp"

namespace trundle {

/// Puts a ball on a surface that holds it, with no depth, and makes its velocity and spin those of rolling.
/// `table` is the ball's.
void hold_ball(const Table& table, const Surface& surface, Body& ball);

}  // namespace trundle
