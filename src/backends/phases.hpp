#pragma once

#include <cstdint>

#include "core/math/vec3.hpp"

namespace trundle {

/// Of a float, the bits that make the coarse part of an offset: its sign, its exponent and 11 more.
inline constexpr std::uint32_t kCoarseBits = 0xFFFFF000;

/// The overlap of two spheres whose radii add up to `reach`, and whose offset is `coarse + fine`. Taken as
/// `reach - distance` in single precision, it would flicker with the last bit of the distance, and that noise
/// would set two runs apart as soon as they differ at all. The coarse part seldom changes, and the fine one
/// rounds far less.
template <class T>
TRUNDLE_INLINE T overlap_of(const T& reach, const T& distance, const Vector3<T>& offset,
                            const Vector3<T>& coarse, const Vector3<T>& fine) {
  return ((reach * reach - length_squared(coarse)) - dot(fine, coarse + offset)) / (reach + distance);
}

}  // namespace trundle
