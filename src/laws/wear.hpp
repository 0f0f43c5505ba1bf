// Abrasive wear: dV/dt = k N |u|, in m^3/s, for the normal force N in N and the slip velocity u in m/s. The
// coefficient k, in m^2/N, is the pure number K of Archard (1953) over the hardness of the surface. The
// surface keeps its shape, so wear changes no force.
#pragma once

#include "core/math/scalar.hpp"

namespace trundle::laws {

/// N |u|, in W. A contact that pulls does not rub.
TRUNDLE_INLINE double rubbing(double normal_force, double slip_speed) {
  return max(0.0, normal_force) * slip_speed;
}

/// From the rubbing summed over time, in J.
inline double worn_volume(double coefficient, double rubbed) { return coefficient * rubbed; }

}  // namespace trundle::laws
