#pragma once

#include "core/math/vec3.hpp"

namespace trundle {

/// A vector with a fourth number beside it: the unit in which SIMD code loads and stores.
template <class T>
struct alignas(4 * sizeof(T)) Quad {
  Vector3<T> xyz;
  T w;
};

template <class To, class From>
TRUNDLE_INLINE Vector3<To> vector_cast(const Vector3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

}  // namespace trundle
