#include "solvers/steps/surfaces.hpp"

#include <algorithm>

namespace trundle {

Surfaces::Surfaces(const Model& model) : model_(model), placed_(model.surfaces.size()) {
  for (std::size_t index = 0; index < placed_.size(); ++index) {
    const SurfaceMotion& motion = (*this)[index].motion;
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
  Placed& placed = placed_[index];
  const double now = clock.time();
  const std::array times{now - clock.lag(), now, now + 0.5 * clock.step()};
  placed.pose = surface.motion.pose_at(now);
  for (const Instant instant : {kBefore, kNow, kAfter}) {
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
  thread_local std::vector<std::uint32_t> found;
  faces.clear();
  for (std::uint32_t index = 0; index < placed_.size(); ++index) {
    const Placed& placed = placed_[index];
    if (!placed.exists) continue;
    placed.images.for_each_near(centre, reach, [&](const Vec3& shift) {
      found.clear();
      find_faces_near((*this)[index].shape, placed.pose.to_local(centre + shift),
                      placed.always_near ? kInfinity : reach, found);
      for (const std::uint32_t face : found) faces.push_back({index, face, shift});
    });
  }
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
  // The faces of one copy of one surface stand together.
  for (auto face = faces.begin(); face != faces.end();) {
    const Face& first = *face;
    const Shape& shape = (*this)[first.surface].shape;
    const Pose& pose = placed_[first.surface].pose;
    const Vec3 local = pose.to_local(centre + first.shift);
    const auto* as_mesh = std::get_if<MeshShape>(&shape);
    const Mesh* mesh = as_mesh != nullptr ? as_mesh->mesh.get() : nullptr;
    const Mesh::Probe probe = mesh != nullptr ? mesh->probe(local, radius) : Mesh::Probe{};
    for (; face != faces.end() && face->surface == first.surface && face->shift == first.shift; ++face) {
      if (mesh != nullptr && !mesh->may_touch(face->index, probe)) continue;
      const Nearest nearest = nearest_on(shape, face->index, local);
      if (nearest.distance >= radius) continue;
      touches.push_back({&*face, pose.to_world(nearest.point) - first.shift,
                         pose.direction_to_world(nearest.normal), radius - nearest.distance, radius});
    }
  }
  if (touches.size() > 1) merge_seams(radius, touches);
}

void Surfaces::find_touches(const Vec3& centre, const PlacedSolid& body, std::span<const Face> faces,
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

bool Surfaces::lies_on(const Face& face, const Vec3& point, double tolerance) const {
  const Vec3 local = placed_[face.surface].pose.to_local(point + face.shift);
  return nearest_on((*this)[face.surface].shape, face.index, local).distance <= tolerance;
}

// Deepest first, a touch counts only as deep as its point stands above the tangent planes of those already
// taken. So a flush neighbour counts nothing, and the far side of a shallow crease comes in gradually. A
// point that lies on a deeper face is just that face's edge.
void Surfaces::merge_seams(double radius, std::vector<SurfaceTouch>& touches) const {
  std::ranges::sort(touches, [](const SurfaceTouch& a, const SurfaceTouch& b) {
    return a.depth != b.depth ? a.depth > b.depth : a.face < b.face;
  });
  const double negligible = 1e-3 * touches[0].depth + 1e-12 * radius;
  for (auto touch = touches.begin() + 1; touch != touches.end(); ++touch) {
    double height = kInfinity;
    for (auto deeper = touches.begin(); deeper != touch; ++deeper) {
      if (deeper->depth > 0) height = min(height, dot(touch->point - deeper->point, deeper->normal));
    }
    const bool dropped =
        height <= negligible || std::any_of(touches.begin(), touch, [&](const SurfaceTouch& deeper) {
          return deeper.depth == 0 && lies_on(*deeper.face, touch->point, 1e-5 * radius);
        });
    touch->depth = dropped ? 0 : min(touch->depth, height);
  }
  std::erase_if(touches, [](const SurfaceTouch& touch) { return touch.depth == 0; });
}

}  // namespace trundle
