#pragma once

#include "core/math/vec3.hpp"

namespace trundle {

/// The place on a face of a shape that is nearest to some point.
struct Nearest {
  Vec3 point;
  Vec3 normal;      ///< Of length 1, out of the shape.
  double distance;  ///< Below 0 if the point is inside the shape.
};

}  // namespace trundle
