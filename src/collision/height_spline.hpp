#pragma once

#include <array>
#include <span>
#include <vector>

#include "collision/relief.hpp"

namespace trundle {

/// The values of a HeightSpline, wherever its coefficients are kept.
struct SplineView {
  Extent extent;
  std::size_t columns, rows;
  std::span<const double> coefficients;

  TRUNDLE_PORTABLE Relief operator()(double x, double y) const {
    const Weights across = weights_at(x - extent.low.x, extent.size().x, columns);
    const Weights up = weights_at(y - extent.low.y, extent.size().y, rows);
    std::array<double, 4> value{}, slope{}, bend{};
    for (std::size_t k = 0; k < 4; ++k) {
      const double* row = &coefficients[(up.first + k) * (columns + 2) + across.first];
      value[k] = weighted(across.value, row);
      slope[k] = weighted(across.slope, row);
      bend[k] = weighted(across.bend, row);
    }
    return {weighted(up.value, value.data()), weighted(up.value, slope.data()),
            weighted(up.slope, value.data()), weighted(up.value, bend.data()),
            weighted(up.slope, slope.data()), weighted(up.bend, value.data())};
  }

 private:
  // The four B-splines that reach a coordinate, and their derivatives.
  struct Weights {
    std::size_t first;
    std::array<double, 4> value, slope, bend;
  };

  TRUNDLE_PORTABLE static Weights weights_at(double offset, double size, std::size_t count) {
    const auto cells = static_cast<double>(count - 1);
    const double rate = cells / size, cell = min(max(0.0, std::floor(offset * rate)), cells - 1);
    const double t = offset * rate - cell, s = 1 - t, rate2 = rate * rate;
    return {static_cast<std::size_t>(cell),
            {s * s * s / 6, 2.0 / 3 - t * t * (1 - t / 2), 2.0 / 3 - s * s * (1 - s / 2), t * t * t / 6},
            {-rate * s * s / 2, rate * t * (1.5 * t - 2), rate * s * (2 - 1.5 * s), rate * t * t / 2},
            {rate2 * s, rate2 * (3 * t - 2), rate2 * (3 * s - 2), rate2 * t}};
  }

  TRUNDLE_PORTABLE static double weighted(const std::array<double, 4>& weights, const double* values) {
    return weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2] + weights[3] * values[3];
  }
};

/// The bicubic spline through a grid of heights. Its curvature is continuous, and with its not-a-knot ends it
/// is exact for any cubic (de Boor, A Practical Guide to Splines).
class HeightSpline {
 public:
  /// `heights` has at least two rows of at least two `columns`, as on a map: the first row lies along the
  /// extent's highest y, and the outermost heights lie on its edges.
  HeightSpline(const Extent& extent, std::size_t columns, std::span<const double> heights);

  /// Beyond the extent, the outermost cubics go on.
  Relief operator()(double x, double y) const { return view()(x, y); }

  [[nodiscard]] SplineView view() const { return {extent_, columns_, rows_, coefficients_}; }

 private:
  Extent extent_;
  std::size_t columns_, rows_;
  std::vector<double> coefficients_;  // Of B-splines, from the lowest y, with one more on every side.
};

}  // namespace trundle
