// A spring and dashpot between two points, which pulls with
//
//   T = k (x - L) + c x'
//
// in N, for the distance x and rest length L in m, k in N/m and c in N s/m. Hooke's law in Kelvin and Voigt's
// form.
#pragma once

#include "math/vec3.hpp"

namespace trundle::laws {

template <class T>
struct SpringLaw {
  T stiffness, length, damping;
};

/// On the first end.
template <class T>
struct SpringForce {
  Vector3<T> elastic, lossy;
  T tension;
};

/// `offset` and `velocity` are the second end's less the first's. Ends that coincide have no direction, and
/// no force.
template <class T>
TRUNDLE_INLINE SpringForce<T> spring_force(const SpringLaw<T>& law, const Vector3<T>& offset,
                                           const Vector3<T>& velocity) {
  const T distance = length(offset);
  const Vector3<T> along = select(distance > T(0), T(1) / distance, T(0)) * offset;
  const T elastic = law.stiffness * (distance - law.length), lossy = law.damping * dot(velocity, along);
  return {elastic * along, lossy * along, select(distance > T(0), elastic + lossy, T(0))};
}

/// J.
template <class T>
TRUNDLE_INLINE T spring_energy(const SpringLaw<T>& law, const T& distance) {
  return T(0.5) * law.stiffness * square(distance - law.length);
}

}  // namespace trundle::laws
