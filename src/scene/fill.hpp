#pragma once

#include <random>

#include "scene/model.hpp"

namespace trundle {

/// Random numbers that are the same with every standard library.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : engine_(seed + 0x9E3779B97F4A7C15U * stream) {}

  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }

 private:
  std::mt19937_64 engine_;
};

/// Places spheres of the given radii, which must descend, at random in a region. Each lies wholly inside,
/// though it may cross a periodic face, and touches nothing. Returns fewer centres than radii if the region
/// fills up.
std::vector<Vec3> fill_region(const Bounds& region, std::span<const double> radii, const Model& model,
                              const Start& present, Random& random);

}  // namespace trundle
