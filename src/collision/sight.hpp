#pragma once

#include "collision/shape.hpp"

namespace trundle {

/// True if the straight line between two points meets the shape. Terrain hides nothing.
bool hides(const Shape& shape, const Vec3& from, const Vec3& to);

}  // namespace trundle
