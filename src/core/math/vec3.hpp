#pragma once

#include <cstddef>

#include "core/math/scalar.hpp"

namespace trundle {

/// A vector of plain numbers or of SIMD lanes.
template <class T>
struct Vector3 {
  T x, y, z;

  TRUNDLE_INLINE T& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  TRUNDLE_INLINE const T& operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vector3&) const = default;

  friend TRUNDLE_INLINE Vector3 operator+(const Vector3& a, const Vector3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend TRUNDLE_INLINE Vector3 operator-(const Vector3& a, const Vector3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend TRUNDLE_INLINE Vector3 operator-(const Vector3& a) { return {-a.x, -a.y, -a.z}; }
  friend TRUNDLE_INLINE Vector3 operator*(const T& s, const Vector3& a) {
    return {s * a.x, s * a.y, s * a.z};
  }
  friend TRUNDLE_INLINE Vector3 operator/(const Vector3& a, const T& s) {
    return {a.x / s, a.y / s, a.z / s};
  }
  TRUNDLE_INLINE Vector3& operator+=(const Vector3& b) { return *this = *this + b; }
  TRUNDLE_INLINE Vector3& operator-=(const Vector3& b) { return *this = *this - b; }
};

using Vec3 = Vector3<double>;

template <class T>
TRUNDLE_INLINE T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
TRUNDLE_INLINE Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
TRUNDLE_INLINE T length_squared(const Vector3<T>& a) {
  return dot(a, a);
}

template <class T>
TRUNDLE_INLINE T length(const Vector3<T>& a) {
  return sqrt(dot(a, a));
}

template <class T>
TRUNDLE_INLINE Vector3<T> normalized(const Vector3<T>& a) {
  return a / length(a);
}

template <class Condition, class T>
TRUNDLE_INLINE Vector3<T> select(const Condition& condition, const Vector3<T>& yes, const Vector3<T>& no) {
  return {select(condition, yes.x, no.x), select(condition, yes.y, no.y), select(condition, yes.z, no.z)};
}

/// The part of `a` in the plane with the unit normal `n`.
template <class T>
TRUNDLE_INLINE Vector3<T> tangential(const Vector3<T>& a, const Vector3<T>& n) {
  return a - dot(a, n) * n;
}

TRUNDLE_PORTABLE inline bool is_finite(const Vec3& a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

}  // namespace trundle
