#pragma once

#include <optional>

#include "collision/convex/convex.hpp"

namespace trundle {

/// A way to part two shapes: move the first by `depth` along `normal`.
struct Penetration {
  Vec3 normal;
  double depth;
  bool is_least = true;  ///< No other way is much shorter.
  Vec3 point{};          ///< Where either shape is curved: the place on the first that comes nearest.
};

inline double depth_along(const Convex& a, const Convex& b, const Vec3& normal) {
  return a.top(-normal) + b.top(normal);
}

struct Leeway {
  double margin = 0;  ///< Shapes with a narrower gap count too, with a depth below 0.
  double slack = 0;   ///< Depths that differ by less are alike.
};

/// The shortest way to part two shapes, if they overlap, by the method of separating axes where it can.
std::optional<Penetration> least_penetration(const Convex& a, const Convex& b, const Leeway& leeway = {});

}  // namespace trundle
