#pragma once

#include "collision/convex/convex.hpp"
#include "collision/near_point.hpp"

namespace trundle {

/// A face of a surface, where it stands.
struct StandingFace {
  const Shape* shape;
  std::uint32_t index;
  Pose pose;

  [[nodiscard]] Nearest nearest(const Vec3& point) const { return nearest_on(*shape, index, pose, point); }
  /// The two are faces of one copy of one shape.
  [[nodiscard]] bool is_of_same_shape(const StandingFace& other) const {
    return shape == other.shape && pose.position == other.pose.position;
  }
};

/// Appends the points of a convex solid that are lower over a smooth face than those around them, as far
/// as their gap is within the margin: corners, and where rims, edges and faces meet a hollow, ridge or bump.
void add_lowest_points(const Convex& body, const StandingFace& face, double margin, NearPoints& points);

/// The same for a triangle over terrain, but without its corners.
void add_humps_under_triangle(const Convex& triangle, const StandingFace& ground, double margin,
                              NearPoints& points);

}  // namespace trundle
