#pragma once

#include "collision/shape.hpp"

namespace trundle {

inline constexpr int kMostSegments = 48;

/// Triangles that show a shape, in its own frame. A plane becomes a square that reaches `size` from `middle`.
/// A circle becomes an even number of `segments`.
std::vector<Triangle> tessellate(const Shape& shape, const Vec3& middle, double size,
                                 int segments = kMostSegments);

}  // namespace trundle
