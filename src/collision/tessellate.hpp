#pragma once

#include "collision/shape.hpp"

namespace trundle {

/// Triangles that show a shape, in its own frame. A plane becomes a square that reaches `size` from `middle`.
std::vector<Triangle> tessellate(const Shape& shape, const Vec3& middle, double size);

}  // namespace trundle
