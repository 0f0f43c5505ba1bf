#include "setup/pressing.hpp"

namespace trundle {

double reach_toward(const Body& body, const Vec3& direction) {
  if (!body.solid) return body.radius;
  double reach = -kInfinity;
  for (const BodyPart& part : body.solid->parts())
    reach = max(reach, top_of(part.shape, part.placed(placed(body).pose), direction));
  return reach;
}

BodyPoints contacts_at(const Body& body, const Vec3& position, const Shape& shape, const Pose& pose) {
  const PlacedSurface seen{{pose.position - position, pose.rotation}};
  std::vector<Face> faces;
  for_each_face_near(0, shape, seen, Vec3{}, body.radius, [&](const Face& face) { faces.push_back(face); });
  BodyPoints points;
  find_body_points(placed(body), {faces, &shape, &seen}, false, points);
  return points;
}

}  // namespace trundle
