#pragma once

#include <vector>

#include "collision/convex/penetration.hpp"
#include "collision/manifold.hpp"

namespace trundle {

/// The region in which a convex shape presses on another, or on several triangles of one plane.
///
/// The two faces that look at each other are clipped, and each corner of what they share is a contact. Its
/// weight is the angle by which the outline turns there, over a right angle, and at most 1. Turning adds up,
/// so nothing jumps when a corner splits in two, and a seam between triangles counts for nothing.
class ManifoldBuilder {
 public:
  void add(const Convex& a, const Convex& b, const Penetration& penetration);
  void add(const ManifoldBuilder& other);
  void clear();

  /// The deepest point so far; null if none has any depth.
  [[nodiscard]] const ContactPoint* deepest() const;
  /// Appends the points that press. The footprint must be cleared before it is used again.
  void finish(Manifold& points);

 private:
  double add_rim(const Convex& a, const Convex& b, const Penetration& penetration);
  void add_faces(const Polygon& of_a, const Polygon& of_b, const Penetration& penetration, double share);
  void add_side(const Convex& cylinder, const Convex& other, const Polygon& face,
                const Penetration& penetration, double share);

  Manifold outline_;  // With those that have no depth.
  Manifold rims_;
  double whole_side_ = 0;  // The ends of a shorter stretch of a cylinder's side merge toward one contact.
  Vec3 plane_normal_{};    // The outline lies in a plane of the second shape.
};

/// A cylinder's end rests on its outline while its tilt is less than its depth, and on the lowest point of
/// its rim when it is more. This is the share of that point, if the rim's middle is `rise` above it.
inline double rim_share(double rise, double depth) { return min(1.0, rise / depth); }

/// Points with less weight are left out.
inline constexpr double kLeastWeight = 1e-3;

}  // namespace trundle
