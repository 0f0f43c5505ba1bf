#pragma once

#include "core/math/vec3.hpp"

namespace trundle {

/// A rotation, from a thing's own frame to the world's.
struct Quaternion {
  double w = 1;
  Vec3 v{};

  friend Quaternion operator*(const Quaternion& a, const Quaternion& b) {
    return {a.w * b.w - dot(a.v, b.v), a.w * b.v + b.w * a.v + cross(a.v, b.v)};
  }
};

TRUNDLE_PORTABLE inline Quaternion inverse(const Quaternion& q) { return {q.w, -q.v}; }

inline Quaternion normalized(const Quaternion& q) {
  const double scale = 1 / sqrt(q.w * q.w + dot(q.v, q.v));
  return {scale * q.w, scale * q.v};
}

/// For one whose length is 1 but for rounding. One round of Newton's method then does, with no root.
inline Quaternion renormalized(const Quaternion& q) {
  const double scale = 1.5 - 0.5 * (q.w * q.w + dot(q.v, q.v));
  return {scale * q.w, scale * q.v};
}

TRUNDLE_PORTABLE inline Vec3 rotate(const Quaternion& q, const Vec3& a) {
  const Vec3 twice = 2.0 * cross(q.v, a);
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
