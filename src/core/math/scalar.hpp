// The operations that a law may use, for plain numbers. core/math/wide-inl.hpp has the same for SIMD lanes.
#pragma once

#include <cmath>
#include <concepts>
#include <numbers>

#include "core/math/portable.hpp"

namespace trundle {

inline constexpr double kPi = std::numbers::pi;

/// True if T, a plain number or a type of lanes, is in single precision.
template <class T>
inline constexpr bool kIsSingle = std::same_as<T, float>;
template <template <class> class Lanes>
inline constexpr bool kIsSingle<Lanes<float>> = true;

using std::abs;
using std::sqrt;

template <std::floating_point T>
TRUNDLE_INLINE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <std::floating_point T>
TRUNDLE_INLINE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <std::floating_point T>
TRUNDLE_INLINE constexpr T select(bool condition, T yes, T no) {
  return condition ? yes : no;
}

/// Of the lanes of a comparison, of which a plain number has one.
TRUNDLE_INLINE constexpr bool all_lanes(bool condition) { return condition; }
TRUNDLE_INLINE constexpr bool both(bool a, bool b) { return a && b; }

template <class T>
TRUNDLE_INLINE constexpr T square(const T& x) {
  return x * x;
}

}  // namespace trundle
