// A rigid body that turns with no torque: Euler's equations by the midpoint rule, which keeps the energy. The
// angular momentum is kept as it is.
#pragma once

#include "core/math/matrix3.hpp"

namespace trundle {

template <class T>
struct FreeRotation {
  BasicQuaternion<T> rotation;
  BasicMatrix3<T> inverse_inertia;  ///< This and the next are in the world's frame.
  Vector3<T> spin;
};

/// The two tensors are in the body's own frame, and `spin` is in the world's.
template <class T>
TRUNDLE_INLINE FreeRotation<T> rotate_freely(const BasicMatrix3<T>& inertia,
                                             const BasicMatrix3<T>& inverse_inertia,
                                             const BasicQuaternion<T>& rotation, const Vector3<T>& spin,
                                             const T& step) {
  Vector3<T> own_spin = rotate(inverse(rotation), spin);
  const Vector3<T> at_start = inertia * own_spin, momentum = rotate(rotation, at_start);
  Vector3<T> midway = at_start;
  for (int round = 0; round < 3; ++round) {
    midway = at_start - (T(0.5) * step) * cross(own_spin, midway);
    own_spin = inverse_inertia * midway;
  }
  const BasicQuaternion<T> turned = renormalized(rotation * rotation_by(step * own_spin));
  const BasicMatrix3<T> turned_inverse = rotate(turned, inverse_inertia);
  return {turned, turned_inverse, turned_inverse * momentum};
}

}  // namespace trundle
