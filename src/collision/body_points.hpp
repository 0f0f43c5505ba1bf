// The points at which springs hold a body off another, or off surfaces. They are the near points that
// overlap, each with a weight.
#pragma once

#include "collision/collide.hpp"

namespace trundle {

/// The radius of a solid as a sphere meets it. The solid is flat there, as a surface would be.
inline constexpr double kFlatRadius = 1e30;

struct BodyPoint : ContactPoint {
  double rolling_radius = 0, other_rolling_radius = 0;  ///< As a NearPoint's radii.
  std::uint16_t part = 0, other_part = 0;
  std::uint32_t patch = 0;  ///< The points of one face or line have one number, and stand together.
  /// The mean lever of an even load on the patch, over that of a load on its points.
  double evenness = 1;
};

using BodyPoints = std::vector<BodyPoint>;

/// Replaces `points` by those of two bodies or spheres. It is quicker if they have only now `arrived`, since
/// the points that are yet to touch can then be left out of the weighing.
void find_body_points(const Collider& a, const Collider& b, bool arrived, BodyPoints& points);

/// The same for a body or a sphere on surfaces.
void find_body_points(const Collider& a, const Faces& faces, bool arrived, BodyPoints& points);

}  // namespace trundle
