#pragma once

#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

/// Those of the points that are corners of their convex hull, and maybe some more that lie in its faces.
std::vector<Vec3> hull_corners(const std::vector<Vec3>& points);

}  // namespace trundle
