#pragma once

#include "state/flow.hpp"

namespace trundle {

/// One over the quickest time scale that springs and formulas have as the spheres now stand, in 1/s:
/// the highest of sqrt(|dF/dx| / m) and |dF/dv| / m. Drag is left out, since it is stable at any step.
double quickest_force_rate(const Model& model, double time, std::span<const Body> bodies,
                           const Particles& grains);

}  // namespace trundle
