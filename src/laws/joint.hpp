// What acts along a joint's free axis, at the position q and the speed q':
//
//   Q = -k (q - q0) - c q' - F sign(q'),   and any Q from -F to F beside the spring's while q' = 0
//
// For an angle, Q and F are in N m, k in N m/rad and c in N m s/rad; for a slider they are in N, N/m and N
// s/m. Kelvin and Voigt's element beside Coulomb's friction.
#pragma once

#include "core/math/scalar.hpp"

namespace trundle::laws {

template <class T>
struct JointLaw {
  T stiffness{}, rest{}, damping{}, friction{};
};

/// Of the spring and the dashpot. Dry friction is whatever stops the joint, up to its limit.
template <class T>
T joint_effort(const JointLaw<T>& law, const T& position, const T& speed) {
  return -law.stiffness * (position - law.rest) - law.damping * speed;
}

/// J.
template <class T>
T joint_energy(const JointLaw<T>& law, const T& position) {
  return T(0.5) * law.stiffness * square(position - law.rest);
}

/// The speed at which a motor closes `error`: that from which it can just stop, but no more than arrives
/// within `step`.
inline double closing_speed(double error, double braking, double top_speed, double step) {
  if (error == 0) return 0;
  return std::copysign(min(min(top_speed, abs(error) / step), sqrt(2 * braking * abs(error))), error);
}

}  // namespace trundle::laws
