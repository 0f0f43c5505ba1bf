#pragma once

#include <span>
#include <vector>

#include "geometry/relief.hpp"

namespace trundle {

/// The bicubic spline through a grid of heights. Its curvature is continuous, and with its not-a-knot ends it
/// is exact for any cubic (de Boor, A Practical Guide to Splines).
class HeightSpline {
 public:
  /// `heights` has at least two rows of at least two `columns`, as on a map: the first row lies along the
  /// extent's highest y, and the outermost heights lie on its edges.
  HeightSpline(const Extent& extent, std::size_t columns, std::span<const double> heights);

  /// Beyond the extent, the outermost cubics go on.
  Relief operator()(double x, double y) const;

 private:
  Extent extent_;
  std::size_t columns_, rows_;
  std::vector<double> coefficients_;  // Of B-splines, from the lowest y, with one more on every side.
};

}  // namespace trundle
