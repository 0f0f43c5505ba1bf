#pragma once

#include <optional>

#include "geometry/solids/convex.hpp"

namespace trundle {

/// A way to part two shapes: move the first by `depth` along `normal`.
struct Parting {
  Vec3 normal;
  double depth;
  bool is_least = true;  ///< No other way is much shorter.
};

inline double depth_along(const Convex& a, const Convex& b, const Vec3& normal) {
  return a.top(-normal) + b.top(normal);
}

/// The shortest way to part two shapes, if they overlap, by the method of separating axes.
std::optional<Parting> least_parting(const Convex& a, const Convex& b);

}  // namespace trundle
