#pragma once

#include <span>

#include "collision/convex/lowest_points.hpp"

namespace trundle {

/// Of the points from `first` on, drops those that repeat another. Of many that face one way on one shape, it
/// keeps the deepest, the outermost that touch, and those that would land first if the body tipped.
void thin_out_points(NearPoints& points, std::size_t first, std::span<const StandingFace> faces, double size);

}  // namespace trundle
