#pragma once

#include "core/math/vec3.hpp"

namespace trundle {

/// The height of the ground at one place, and its first and second derivatives by x and y.
struct Relief {
  double height, x, y, xx, xy, yy;

  [[nodiscard]] TRUNDLE_PORTABLE Vec3 normal() const { return normalized(Vec3{-x, -y, 1}); }

  /// The larger principal curvature, in 1/m: positive in a hollow.
  [[nodiscard]] double tightest_curvature() const {
    const double stretch = 1 + x * x + y * y;
    const double mean =
        ((1 + y * y) * xx - 2 * x * y * xy + (1 + x * x) * yy) / (2 * stretch * sqrt(stretch));
    const double gaussian = (xx * yy - xy * xy) / square(stretch);
    return mean + sqrt(max(0.0, mean * mean - gaussian));
  }
};

/// The rectangle of x and y that a terrain covers. The vectors' z is 0.
struct Extent {
  Vec3 low, high;

  [[nodiscard]] TRUNDLE_PORTABLE Vec3 size() const { return high - low; }
  /// From 0 to 1 across each side.
  [[nodiscard]] Vec3 at(double u, double v) const {
    return clamp({low.x + u * size().x, low.y + v * size().y, 0});
  }
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 clamp(const Vec3& p) const {
    return {max(low.x, min(p.x, high.x)), max(low.y, min(p.y, high.y)), 0};
  }
  [[nodiscard]] TRUNDLE_PORTABLE bool borders(const Vec3& p) const {
    return p.x == low.x || p.x == high.x || p.y == low.y || p.y == high.y;
  }
  [[nodiscard]] TRUNDLE_PORTABLE bool covers(const Vec3& p) const {
    return low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y;
  }
};

}  // namespace trundle
