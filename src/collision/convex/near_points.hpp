#pragma once

#include "collision/convex/penetration.hpp"
#include "collision/near_point.hpp"

namespace trundle {

/// Appends the corners of the region in which two convex shapes face each other along the way of `parting`,
/// as far as their gap is within the margin. Faces that share no more than the slack have none.
void add_near_points(const Convex& a, const Convex& b, const Penetration& parting, const Leeway& leeway,
                     NearPoints& points);

}  // namespace trundle
