#include "solvers/steps/surfaces.hpp"

namespace trundle {

Surfaces::Surfaces(const Model& model) : model_(model), placed_(model.surfaces.size()) {
  for (std::size_t index = 0; index < placed_.size(); ++index) {
    const SurfaceMotion& motion = (*this)[index].motion;
    shapes_.push_back((*this)[index].shape);
    placed_[index] = {.material = (*this)[index].material, .spin = motion.spin, .belt = motion.belt};
    placed_[index].moves = motion.moves() || motion.belt != Vec3{};
    placed_[index].exists = (*this)[index].period.holds(0);
    next_change_ = min(next_change_, (*this)[index].period.next_change(0));
    place(index, Clock(1));
    double reach = 0;
    if (const auto* plane = std::get_if<PlaneShape>(&(*this)[index].shape)) {
      // A plane that tilts is as fast as one likes, far enough out.
      const Vec3 tilt = cross(motion.spin, motion.start.direction_to_world(plane->normal));
      placed_[index].always_near = length(tilt) > 1e-12 * length(motion.spin);
    } else {
      const Bounds bounds = bounds_of((*this)[index].shape);
      reach = 0.5 * (length(bounds.low + bounds.high) + length(bounds.size()));
    }
    top_speed_ = max(top_speed_, motion.top_speed(reach));
  }
}

void Surfaces::place(std::size_t index, const Clock& clock) {
  const Surface& surface = (*this)[index];
  SurfaceBody& placed = placed_[index];
  const double now = clock.time();
  const std::array times{now - clock.lag(), now, now + 0.5 * clock.step()};
  placed.pose = surface.motion.pose_at(now);
  for (const auto instant : {SurfaceBody::kBefore, SurfaceBody::kNow, SurfaceBody::kAfter}) {
    placed.origin[instant] = surface.motion.position_at(times[instant]);
    placed.velocity[instant] = surface.motion.velocity_at(times[instant]);
  }
  placed.images = {surface.shape, placed.pose, model_.world.cell};
}

void Surfaces::set_time(const Clock& clock) {
  for (std::size_t index = 0; index < placed_.size(); ++index) {
    if (placed_[index].moves) place(index, clock);
  }
}

void Surfaces::find_faces(const Vec3& centre, double reach, std::vector<Face>& faces) const {
  faces.clear();
  view().for_each_face(centre, reach, [&](const Face& face) { faces.push_back(face); });
}

SurfaceTouch Surfaces::nearest(const Face& face, const Vec3& centre, double radius) const {
  const Pose& pose = placed_[face.surface].pose;
  const Nearest found =
      nearest_on((*this)[face.surface].shape, face.index, pose.to_local(centre + face.shift));
  return {&face, pose.to_world(found.point) - face.shift, pose.direction_to_world(found.normal),
          radius - found.distance, radius};
}

void Surfaces::find_touches(const Vec3& centre, double radius, std::span<const Face> faces,
                            std::vector<SurfaceTouch>& touches) const {
  touches.clear();
  view().find_touches(centre, radius, faces, touches);
}

void Surfaces::find_touches(const Vec3& centre, const Collider& body, std::span<const Face> faces,
                            std::vector<SurfaceTouch>& touches) const {
  touches.clear();
  if (is_of_spheres(body.solid)) {
    thread_local std::vector<SurfaceTouch> of_sphere;
    return for_each_sphere(body, [&](const Vec3& offset, double radius) {
      find_touches(centre + offset, radius, faces, of_sphere);
      for (const SurfaceTouch& touch : of_sphere) touches.emplace_back(touch).offset = offset;
    });
  }
  thread_local std::vector<PlacedFace> seen;
  thread_local std::vector<ContactPoint> points;
  seen.clear();
  for (const Face& face : faces) {
    const Pose& pose = placed_[face.surface].pose;
    seen.push_back(
        {&(*this)[face.surface].shape, face.index, {pose.position - face.shift - centre, pose.rotation}});
  }
  find_contacts(body, seen, points);
  for (const ContactPoint& point : points) {
    touches.push_back({&faces[point.face], centre + point.point, point.normal, point.depth, point.radius,
                       point.point + (point.radius - point.depth) * point.normal, point.weight});
  }
}

}  // namespace trundle
