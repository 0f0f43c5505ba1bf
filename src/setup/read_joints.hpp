#pragma once

#include "setup/readers.hpp"

namespace trundle {

/// The [joint] tables. The bodies must have their ids.
Joints read_joints(const Table& scene, const Model& model, std::span<const Body> bodies);

/// Refuses bodies that a program has moved out of their joints.
void check_joints(const Model& model, double time, std::span<const Body> bodies);

}  // namespace trundle
