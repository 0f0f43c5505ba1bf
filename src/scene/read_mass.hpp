#pragma once

#include "scene/ball.hpp"

namespace trundle {

/// Reads `mass`, `centre_of_mass`, `inertia` and `load`. What is not given comes from the ball's shape and
/// material.
void read_mass(const Table& table, const Materials& materials, Ball& ball);

}  // namespace trundle
