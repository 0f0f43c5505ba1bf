#pragma once

#include "io/document/field.hpp"
#include "state/body.hpp"

namespace trundle {

/// Reads `mass`, `centre_of_mass`, `inertia` and `load`. What is not given comes from the ball's shape and
/// material.
void read_mass(const Table& table, const Materials& materials, Body& ball);

}  // namespace trundle
