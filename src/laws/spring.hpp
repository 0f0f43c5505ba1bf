// A spring and dashpot between two points, which pulls with
//
//   T = k (x - L) + c x'
//
// in N, for the distance x and rest length L in m, k in N/m and c in N s/m. Hooke's law in Kelvin and Voigt's
// form.
#pragma once

#include "core/math/vec3.hpp"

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
  Vector3<T> along;  ///< To the second end.
};

/// The spring alone. `offset` is the second end's place less the first's. Ends that coincide have no
/// direction, and no force.
template <class T>
TRUNDLE_INLINE SpringForce<T> spring_force(const SpringLaw<T>& law, const Vector3<T>& offset) {
  const T distance = length(offset);
  const Vector3<T> along = select(distance > T(0), T(1) / distance, T(0)) * offset;
  const T tension = select(distance > T(0), law.stiffness * (distance - law.length), T(0));
  return {tension * along, {T(0), T(0), T(0)}, tension, along};
}

/// With the dashpot. `velocity` is the second end's less the first's.
template <class T>
TRUNDLE_INLINE SpringForce<T> spring_force(const SpringLaw<T>& law, const Vector3<T>& offset,
                                           const Vector3<T>& velocity) {
  const SpringForce<T> spring = spring_force(law, offset);
  const T lossy = law.damping * dot(velocity, spring.along);
  return {spring.elastic, lossy * spring.along, spring.tension + lossy, spring.along};
}

/// J.
template <class T>
TRUNDLE_INLINE T spring_energy(const SpringLaw<T>& law, const T& distance) {
  return T(0.5) * law.stiffness * square(distance - law.length);
}

}  // namespace trundle::laws
