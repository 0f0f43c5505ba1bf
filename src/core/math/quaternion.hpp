#pragma once

#include "core/math/vec3.hpp"

namespace trundle {

/// A rotation, from a thing's own frame to the world's. T is a plain number, or one for each SIMD lane.
template <class T>
struct BasicQuaternion {
  T w = T(1);
  Vector3<T> v{};

  friend TRUNDLE_INLINE BasicQuaternion operator*(const BasicQuaternion& a, const BasicQuaternion& b) {
    return {a.w * b.w - dot(a.v, b.v), a.w * b.v + b.w * a.v + cross(a.v, b.v)};
  }
};
using Quaternion = BasicQuaternion<double>;

template <class T>
TRUNDLE_INLINE BasicQuaternion<T> inverse(const BasicQuaternion<T>& q) {
  return {q.w, -q.v};
}

inline Quaternion normalized(const Quaternion& q) {
  const double scale = 1 / sqrt(q.w * q.w + dot(q.v, q.v));
  return {scale * q.w, scale * q.v};
}

/// For one whose length is 1 but for rounding. One round of Newton's method then does, with no root.
template <class T>
TRUNDLE_INLINE BasicQuaternion<T> renormalized(const BasicQuaternion<T>& q) {
  const T scale = T(1.5) - T(0.5) * (q.w * q.w + dot(q.v, q.v));
  return {scale * q.w, scale * q.v};
}

template <class T>
TRUNDLE_INLINE Vector3<T> rotate(const BasicQuaternion<T>& q, const Vector3<T>& a) {
  const Vector3<T> twice = T(2) * cross(q.v, a);
  return a + q.w * twice + cross(q.v, twice);
}

/// The rotation about the direction of `turn` by its length in radians.
inline Quaternion rotation_by(const Vec3& turn) {
  const double h2 = 0.25 * dot(turn, turn);  // Half the angle, squared.
  if (h2 < 1e-5) {                           // A step's turn: the series is exact to the last bit.
    return {1 - h2 * (0.5 - h2 * (1.0 / 24)), (0.5 - h2 * (1.0 / 12 - h2 * (1.0 / 240))) * turn};
  }
  const double half = sqrt(h2);
  return {std::cos(half), (0.5 * std::sin(half) / half) * turn};
}

}  // namespace trundle
