#pragma once

#include "collision/shape.hpp"

namespace trundle {

/// A smooth surface near one of its points, to second order.
struct Patch {
  Vec3 point, normal;
  std::array<Vec3, 2> tangents;  ///< Not of length 1 or at right angles, but right-handed about the normal.
  std::array<Vec3, 2> turns;     ///< The change of the normal along each tangent.
};

/// True for the shapes that have no edge to roll over: planes, spheres and terrain.
bool has_patches(const Shape& shape);

/// The patch at `point`, which is on the shape or very near it.
Patch patch_at(const Shape& shape, const Vec3& point);

}  // namespace trundle
