// The near points of bodies of any shape, found part by part.
#pragma once

#include "collision/proximity.hpp"

namespace trundle {

/// These two fill the empty list `points`, as find_near_points does.
void find_points_of_parts(const Collider& a, const Collider& b, double margin, NearPoints& points);
void find_points_of_parts(const Collider& a, std::span<const StandingFace> faces, double margin,
                          NearPoints& points);

}  // namespace trundle
