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

std::vector<ContactPoint> contacts_at(const Body& body, const Vec3& position, const Shape& shape,
                                      const Pose& pose) {
  std::vector<std::uint32_t> near;
  find_faces_near(shape, pose.to_local(position), body.radius, near);
  const Pose seen{pose.position - position, pose.rotation};
  std::vector<ContactPoint> points;
  if (!is_of_spheres(body.solid.get())) {
    std::vector<PlacedFace> faces;
    faces.reserve(near.size());
    for (const std::uint32_t face : near) faces.push_back({&shape, face, seen});
    find_contacts(placed(body), faces, points);
    return points;
  }
  for_each_sphere(placed(body), [&](const Vec3& centre, double radius) {
    Nearest best{{}, {}, radius};
    for (const std::uint32_t face : near) {
      if (const Nearest nearest = nearest_on(shape, face, seen, centre); nearest.distance < best.distance)
        best = nearest;
    }
    if (best.distance < radius)
      points.push_back({best.point, best.normal, radius - best.distance, 1, radius});
  });
  return points;
}

}  // namespace trundle
