#pragma once

#include <functional>
#include <span>

#include "trundle/results.hpp"

namespace trundle {

/// A force over whole arrays, called once a step with all spheres by ascending id. It sets the forces and
/// torques, which start as zero, and must not call into the simulation.
using ForceFunction = std::function<void(double time, std::span<const SphereState> spheres,
                                         std::span<Vector> forces, std::span<Vector> torques)>;

}  // namespace trundle
