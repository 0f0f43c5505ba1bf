#pragma once

#include <cstdint>

#include "core/math/quaternion.hpp"

namespace trundle {

/// SplitMix64 (Steele, Lea and Flood, 2014). Its numbers are the same with every standard library, and its
/// whole state is one word.
struct Random {
  std::uint64_t state = 0;

  Random() = default;
  Random(std::uint64_t seed, std::uint64_t stream) : state(mixed(mixed(seed + kStride) + stream)) {}

  double between(double low, double high) {
    state += kStride;
    return low + (high - low) * (static_cast<double>(mixed(state) >> 11) * 0x1p-53);
  }

  static constexpr std::uint64_t kStride = 0x9E3779B97F4A7C15U;

  static std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
  }
};

/// Evenly over all rotations.
inline Quaternion random_rotation(Random& random) {
  for (;;) {
    const Quaternion q{random.between(-1, 1),
                       {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}};
    const double squared = square(q.w) + length_squared(q.v);
    if (squared <= 1 && squared > 0.01) return normalized(q);
  }
}

}  // namespace trundle
