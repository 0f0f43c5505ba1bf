// The convex outline of points that lie in or near one plane.
#pragma once

#include <span>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

struct OutlineCorner {
  double x, y;
  std::size_t index;
};

/// The corners, anticlockwise as seen against `normal`. They last until this thread's next call.
std::span<const OutlineCorner> outline_of(std::span<const Vec3> points, const Vec3& normal);

/// The mean distance from the middle of an outline's area, or of its length if it is a line. It is the lever
/// of friction under an even load.
double mean_lever(std::span<const OutlineCorner> outline);

}  // namespace trundle
