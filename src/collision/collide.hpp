// The points at which bodies touch surfaces, spheres and one another. Put the origin near the body:
// coordinates are then as accurate far out in the world as near its middle.
#pragma once

#include <span>

#include "collision/body_shape.hpp"
#include "collision/manifold.hpp"
#include "collision/surface_motion.hpp"

namespace trundle {

/// A body or, with no solid, a sphere, where it stands.
struct Collider {
  const BodyShape* solid;
  double radius;  ///< That holds it.
  Pose pose;
};

/// A face of a surface, where it stands.
struct PlacedFace {
  const Shape* shape;
  std::uint32_t index;
  Pose pose;
};

/// Replaces `points` by the contacts of two bodies or spheres.
void find_contacts(const Collider& a, const Collider& b, std::vector<ContactPoint>& points);

/// Replaces `points` by the contacts of a box or a cylinder with surfaces.
void find_contacts(const Collider& body, std::span<const PlacedFace> faces,
                   std::vector<ContactPoint>& points);

/// Calls `visit(centre, radius)` for a sphere, or for each of a clump's.
template <class Visit>
void for_each_sphere(const Collider& thing, const Visit& visit) {
  if (thing.solid == nullptr) return visit(thing.pose.position, thing.radius);
  for (const auto& [centre, radius] : thing.solid->spheres()) visit(thing.pose.to_world(centre), radius);
}

/// True for a sphere or a clump.
inline bool is_of_spheres(const BodyShape* solid) { return solid == nullptr || solid->is_clump(); }

}  // namespace trundle
