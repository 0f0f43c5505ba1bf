// The near points of one sphere or convex solid on a list of faces. Faces that continue one another act as
// one.
#pragma once

#include <span>

#include "collision/convex/lowest_points.hpp"

namespace trundle {

/// Shares of the contact radius: lengths that count as equal, and steps that count as flush.
inline constexpr double kSlackShare = 1e-6, kFlushShare = 1e-5;

/// These two append the points whose gap is under `margin`. `size` is the solid's contact radius.
void add_sphere_on_faces(const Vec3& centre, double radius, std::span<const StandingFace> faces,
                         double margin, NearPoints& points);
void add_convex_on_faces(const Convex& body, double size, std::span<const StandingFace> faces, double margin,
                         NearPoints& points);

}  // namespace trundle
