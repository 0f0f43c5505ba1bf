// Where things touch or nearly do, with signed gaps. A solver that allows no overlap needs to know that
// ahead. The first thing's centre is the origin.
#pragma once

#include "collision/collide.hpp"
#include "collision/convex/lowest_points.hpp"

namespace trundle {

/// Replaces `points` by those of two bodies or spheres whose gap is under `margin`.
void find_near_points(const Collider& a, const Collider& b, double margin, NearPoints& points);

/// The same with faces of surfaces. Those that continue one another act as one.
void find_near_points(const Collider& a, std::span<const StandingFace> faces, double margin,
                      NearPoints& points);

/// No more than the gap between two bodies or spheres, and quicker to find.
double least_gap(const Collider& a, const Collider& b);

}  // namespace trundle
