#include "setup/pressing.hpp"

#include "collision/convex/convex.hpp"

namespace trundle {

double reach_toward(const Body& body, const Vec3& direction) {
  if (!is_of_spheres(body.solid.get()))
    return Convex(body.solid->shape(), 0, placed(body).pose).top(direction);
  double reach = -kInfinity;
  for_each_sphere(placed(body), [&](const Vec3& centre, double radius) {
    reach = max(reach, dot(centre, direction) + radius);
  });
  return reach;
}

Manifold contacts_at(const Body& body, const Vec3& position, const Shape& shape, const Pose& pose) {
  const PlacedSurface seen{{pose.position - position, pose.rotation}};
  std::vector<Face> faces;
  for_each_face_near(0, shape, seen, Vec3{}, body.radius, [&](const Face& face) { faces.push_back(face); });
  Manifold manifold;
  collide(placed(body), {faces, &shape, &seen}, manifold);
  return manifold;
}

}  // namespace trundle
