#pragma once

#include <cstdint>
#include <cstring>

#include "collision/bounds.hpp"

namespace trundle {

/// Spheres whose radii are within a factor of two. Nothing in it depends on the order of counting.
struct SizeClass {
  Bounds centres;
  double largest_radius = 0;
  std::size_t count = 0;

  TRUNDLE_PORTABLE void include(const SizeClass& other) {
    centres.include(other.centres);
    largest_radius = max(largest_radius, other.largest_radius);
    count += other.count;
  }
};

TRUNDLE_INLINE std::uint64_t octave(double radius) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &radius, sizeof bits);
  return bits >> 52;
}

}  // namespace trundle
