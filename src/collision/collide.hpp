// The points at which spheres and bodies touch one another and surfaces. For two bodies, put the origin near
// them: coordinates are then as accurate far out in the world as near its middle.
#pragma once

#include <span>

#include "collision/body_shape.hpp"
#include "collision/face_set.hpp"
#include "collision/periodic_images.hpp"
#include "collision/pose.hpp"

namespace trundle {

/// A body or, with no solid, a sphere, where it stands.
struct Collider {
  const BodyShape* solid;
  double radius;  ///< That holds it.
  Pose pose;
};

/// Where a surface stands, and which of its copies in a periodic cell there are.
struct PlacedSurface {
  Pose pose;
  PeriodicImages images;
  bool exists = true;
  bool always_near = false;  ///< No bound holds for its speed, so it is listed whatever its distance.
};

/// Replaces `manifold` by the contacts of two bodies or spheres.
void collide(const Collider& a, const Collider& b, Manifold& manifold);

using Faces = FaceSet<Shape, PlacedSurface>;

/// Replaces `manifold` by the contacts of a body or a sphere with surfaces.
void collide(const Collider& a, const Faces& faces, Manifold& manifold);

/// Calls `visit(centre, radius)` for a sphere, or for each of a clump's.
template <class Visit>
void for_each_sphere(const Collider& thing, const Visit& visit) {
  if (thing.solid == nullptr) return visit(thing.pose.position, thing.radius);
  for (const auto& [centre, radius] : thing.solid->spheres()) visit(thing.pose.to_world(centre), radius);
}

/// True for a sphere or a clump.
inline bool is_of_spheres(const BodyShape* solid) { return solid == nullptr || solid->is_clump(); }

}  // namespace trundle
