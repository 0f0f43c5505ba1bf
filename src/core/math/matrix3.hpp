#pragma once

#include <algorithm>
#include <array>

#include "core/math/quaternion.hpp"

namespace trundle {

/// By rows.
struct Matrix3 {
  Vec3 x{}, y{}, z{};

  bool operator==(const Matrix3&) const = default;

  friend Matrix3 operator+(const Matrix3& a, const Matrix3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Matrix3 operator-(const Matrix3& a, const Matrix3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Matrix3 operator*(double s, const Matrix3& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Vec3 operator*(const Matrix3& a, const Vec3& v) { return {dot(a.x, v), dot(a.y, v), dot(a.z, v)}; }
  friend Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
    const auto row = [&](const Vec3& r) { return r.x * b.x + r.y * b.y + r.z * b.z; };
    return {row(a.x), row(a.y), row(a.z)};
  }
};

inline Matrix3 diagonal(const Vec3& d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
inline Matrix3 diagonal(double d) { return diagonal({d, d, d}); }
inline Matrix3 outer(const Vec3& a, const Vec3& b) { return {a.x * b, a.y * b, a.z * b}; }
/// Does to a vector what cross(a, vector) does.
inline Matrix3 cross_matrix(const Vec3& a) { return {{0, -a.z, a.y}, {a.z, 0, -a.x}, {-a.y, a.x, 0}}; }
inline double trace(const Matrix3& a) { return a.x.x + a.y.y + a.z.z; }
inline double determinant(const Matrix3& a) { return dot(a.x, cross(a.y, a.z)); }

inline Matrix3 transposed(const Matrix3& a) {
  return {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
}

inline Matrix3 inverse(const Matrix3& a) {
  return (1 / determinant(a)) * transposed({cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)});
}

/// Does to a vector what rotate(q, vector) does.
inline Matrix3 matrix_of(const Quaternion& q) {
  const auto [x, y, z] = q.v;
  return {{1 - 2 * (y * y + z * z), 2 * (x * y - q.w * z), 2 * (x * z + q.w * y)},
          {2 * (x * y + q.w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - q.w * x)},
          {2 * (x * z - q.w * y), 2 * (y * z + q.w * x), 1 - 2 * (x * x + y * y)}};
}

/// A tensor of a thing's own frame, as the world sees it when the thing is turned by `q`.
inline Matrix3 rotate(const Quaternion& q, const Matrix3& tensor) {
  const Matrix3 turn = matrix_of(q);
  return turn * tensor * transposed(turn);
}

/// Of a symmetric matrix, smallest first (Smith, 1961).
inline std::array<double, 3> eigenvalues(const Matrix3& a) {
  const double mean = trace(a) / 3;
  const Matrix3 rest = a - diagonal(mean);
  const double spread = sqrt(trace(rest * rest) / 6);
  if (spread == 0) return {mean, mean, mean};
  const double angle = std::acos(std::clamp(0.5 * determinant((1 / spread) * rest), -1.0, 1.0)) / 3;
  const double most = mean + 2 * spread * std::cos(angle);
  const double least = mean + 2 * spread * std::cos(angle + 2 * kPi / 3);
  return {least, 3 * mean - least - most, most};
}

/// The inertia tensor of a point mass about the origin.
inline Matrix3 inertia_of_point(double mass, const Vec3& at) {
  return mass * (diagonal(length_squared(at)) - outer(at, at));
}

}  // namespace trundle
