#include "io/sdf/ground.hpp"

namespace trundle::sdf {
namespace {

// Of a sphere, a cylinder or a box, in the world.
double lowest_height(const Link& link, const Collision& shape) {
  const Pose pose = compose(link.frame->in_world(), shape.pose);
  if (shape.is("sphere")) return pose.position.z - shape.radius;
  const Vec3 up = rotate(inverse(pose.rotation), Vec3{0, 0, 1});
  if (shape.is("cylinder"))
    return pose.position.z - shape.radius * std::hypot(up.x, up.y) - 0.5 * shape.length * abs(up.z);
  return pose.position.z - 0.5 * dot(shape.size, Vec3{abs(up.x), abs(up.y), abs(up.z)});
}

}  // namespace

void stand_on_added_ground(Frame& world, const std::vector<Link>& links, const Resources& resources) {
  if (world.element) return;
  Frame& ground = *world.members.back();
  if (&ground.element.file() != &resources.ground_plane()) return;
  double lift = 0;
  for (const Link& link : links) {
    if (link.is_static) continue;
    for (const Collision& collision : link.collisions) lift = max(lift, -lowest_height(link, collision));
  }
  ground.saved = Pose{};
  world.saved = Pose{{0, 0, lift}};
}

}  // namespace trundle::sdf
