// Seeded random input for property tests.
#pragma once

#include <random>
#include <vector>

#include "collision/periodic_cell.hpp"
#include "core/math/quad.hpp"

namespace trundle {

class Draws {
 public:
  explicit Draws(unsigned seed) : engine_(seed) {}

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }

  /// In a cube about the origin.
  Vec3 within(double half_size) {
    return {between(-half_size, half_size), between(-half_size, half_size), between(-half_size, half_size)};
  }

 private:
  std::mt19937 engine_;
};

inline double gap_between(const Quad<double>& a, const Quad<double>& b, const PeriodicCell& cell) {
  return length(cell.shortest(a.xyz - b.xyz)) - a.w - b.w;
}

}  // namespace trundle
