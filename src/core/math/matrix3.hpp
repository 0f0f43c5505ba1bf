#pragma once

#include <algorithm>
#include <array>

#include "core/math/quaternion.hpp"

namespace trundle {

/// By rows. T is a plain number, or one for each SIMD lane.
template <class T>
struct BasicMatrix3 {
  Vector3<T> x{}, y{}, z{};

  bool operator==(const BasicMatrix3&) const = default;

  friend BasicMatrix3 operator+(const BasicMatrix3& a, const BasicMatrix3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend BasicMatrix3 operator-(const BasicMatrix3& a, const BasicMatrix3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend BasicMatrix3 operator*(const T& s, const BasicMatrix3& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend TRUNDLE_INLINE Vector3<T> operator*(const BasicMatrix3& a, const Vector3<T>& v) {
    return {dot(a.x, v), dot(a.y, v), dot(a.z, v)};
  }
  friend TRUNDLE_INLINE BasicMatrix3 operator*(const BasicMatrix3& a, const BasicMatrix3& b) {
    return {b.mix_of_rows(a.x), b.mix_of_rows(a.y), b.mix_of_rows(a.z)};
  }
  [[nodiscard]] TRUNDLE_INLINE Vector3<T> mix_of_rows(const Vector3<T>& weights) const {
    return weights.x * x + weights.y * y + weights.z * z;
  }
};
using Matrix3 = BasicMatrix3<double>;

inline Matrix3 diagonal(const Vec3& d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
inline Matrix3 diagonal(double d) { return diagonal({d, d, d}); }
inline Matrix3 outer(const Vec3& a, const Vec3& b) { return {a.x * b, a.y * b, a.z * b}; }
/// Does to a vector what cross(a, vector) does.
inline Matrix3 cross_matrix(const Vec3& a) { return {{0, -a.z, a.y}, {a.z, 0, -a.x}, {-a.y, a.x, 0}}; }
inline double trace(const Matrix3& a) { return a.x.x + a.y.y + a.z.z; }
inline double determinant(const Matrix3& a) { return dot(a.x, cross(a.y, a.z)); }

template <class T = double>
TRUNDLE_INLINE BasicMatrix3<T> transposed(const BasicMatrix3<T>& a) {
  return {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
}

inline Matrix3 inverse(const Matrix3& a) {
  return (1 / determinant(a)) * transposed({cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)});
}

/// Does to a vector what rotate(q, vector) does.
template <class T>
TRUNDLE_INLINE BasicMatrix3<T> matrix_of(const BasicQuaternion<T>& q) {
  const auto [x, y, z] = q.v;
  const T one(1), two(2);
  return {{one - two * (y * y + z * z), two * (x * y - q.w * z), two * (x * z + q.w * y)},
          {two * (x * y + q.w * z), one - two * (x * x + z * z), two * (y * z - q.w * x)},
          {two * (x * z - q.w * y), two * (y * z + q.w * x), one - two * (x * x + y * y)}};
}

/// A tensor of a thing's own frame, as the world sees it when the thing is turned by `q`.
template <class T>
TRUNDLE_INLINE BasicMatrix3<T> rotate(const BasicQuaternion<T>& q, const BasicMatrix3<T>& tensor) {
  const BasicMatrix3<T> turn = matrix_of(q);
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

/// The most that the point at `lever` from the centre of mass gives way to a push because its body turns, in
/// 1/kg.
inline double most_turning_mobility(const Vec3& lever, const Matrix3& inverse_inertia) {
  const Matrix3 crossing = cross_matrix(lever);
  return eigenvalues(crossing * inverse_inertia * transposed(crossing))[2];
}

/// The inertia tensor of a point mass about the origin.
inline Matrix3 inertia_of_point(double mass, const Vec3& at) {
  return mass * (diagonal(length_squared(at)) - outer(at, at));
}

}  // namespace trundle
