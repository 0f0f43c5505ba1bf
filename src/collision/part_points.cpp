#include "collision/part_points.hpp"

#include <algorithm>

#include "collision/mesh_points.hpp"
#include "collision/on_faces.hpp"
#include "collision/thinning.hpp"

namespace trundle {
namespace {

// `pose` is the part's own.
void add_part_on_faces(const BodyPart& part, const Pose& pose, std::span<const StandingFace> faces,
                       double margin, NearPoints& points) {
  if (faces.empty()) return;
  const std::size_t first = points.size();
  if (const auto* sphere = std::get_if<SphereShape>(&part.shape))
    return add_sphere_on_faces(pose.position, sphere->radius, faces, margin, points);
  if (std::holds_alternative<MeshShape>(part.shape)) {
    add_mesh_on_faces(part, pose, faces, margin, points);
  } else {
    add_convex_on_faces({part.shape, 0, pose}, part.contact_radius, faces, margin, points);
  }
  thin_out_points(points, first, faces, part.contact_radius);
}

double top_of_face(const StandingFace& face, const Vec3& direction) {
  if (is_endless(*face.shape) || std::holds_alternative<TerrainShape>(*face.shape)) return kInfinity;
  if (mesh_of(*face.shape) != nullptr && face.index != kWholeMesh)
    return Convex(*face.shape, face.index, face.pose).top(direction);
  return top_of(*face.shape, face.pose, direction);
}

// Where two things touch in a plane, a part and a face that keep to their own sides of it cannot meet in
// another way. Their edges are seams, and must not stop the body.
void drop_seams(const Collider& body, std::span<const StandingFace> faces, NearPoints& points) {
  const auto leans_from = [](const Vec3& up, const NearPoint& point) {
    return dot(point.normal, up) < kSameWay;
  };
  if (std::ranges::none_of(points,
                           [&](const NearPoint& point) { return leans_from(points[0].normal, point); }))
    return;
  const double flush = kFlushShare * body.solid->contact_radius();
  thread_local NearPoints planes;
  planes.clear();
  for (const NearPoint& point : points) {
    if (point.gap > flush) continue;
    const auto same =
        std::ranges::find_if(planes, [&](const NearPoint& old) { return !leans_from(old.normal, point); });
    if (same == planes.end()) {
      planes.push_back(point);
    } else if (point.gap < same->gap) {
      *same = point;
    }
  }
  // The shallowest overlap is the true one.
  std::ranges::stable_sort(planes, {}, [](const NearPoint& plane) { return -plane.gap; });
  for (const NearPoint& plane : planes) {
    const Vec3& up = plane.normal;
    if (std::ranges::all_of(points, [&](const NearPoint& point) { return leans_from(up, point); })) continue;
    const double level = dot(plane.point, up);
    std::erase_if(points, [&](const NearPoint& point) {
      if (!leans_from(up, point) || top_of_face(faces[point.face], up) > level - plane.gap + flush)
        return false;
      const BodyPart& part = body.solid->parts()[point.part];
      return -top_of(part.shape, part.placed(body.pose), -up) >= level - flush;
    });
  }
}

double rolling_radius_of(const StandingFace& face, const Vec3& outward) {
  if (const auto* sphere = std::get_if<SphereShape>(face.shape)) return sphere->radius;
  return mesh_of(*face.shape) != nullptr ? 0 : Convex(*face.shape, 0, face.pose).rolling_radius(outward);
}

// The faces of a body's parts that something may touch.
struct PartFaces {
  std::vector<StandingFace> faces;
  std::vector<std::uint16_t> owners;

  // Appends those near `own`, which stands at `pose` within a sphere round `centre`.
  void list(const BodyPart& own, const Pose& pose, const Vec3& centre, const Collider& other, double margin) {
    const Vec3 seen = other.pose.to_local(centre);
    const std::vector<BodyPart>& parts = other.solid->parts();
    for (std::size_t k = 0; k < parts.size(); ++k) {
      const BodyPart& part = parts[k];
      if (length_squared(part.centre - seen) > square(part.radius + own.radius + margin)) continue;
      const StandingFace whole{&part.shape, mesh_of(part.shape) != nullptr ? kWholeMesh : 0,
                               part.placed(other.pose)};
      if (whole.index == kWholeMesh && mesh_of(own.shape) == nullptr) {
        list_triangles_near(whole, {&own.shape, 0, pose}, margin, faces);
      } else {
        faces.push_back(whole);
      }
      owners.resize(faces.size(), static_cast<std::uint16_t>(k));
    }
  }
};

}  // namespace

void find_points_of_parts(const Collider& a, const Collider& b, double margin, NearPoints& points) {
  if (is_of_spheres(b.solid)) {
    find_points_of_parts(b, a, margin, points);
    for (NearPoint& point : points) point = seen_from_other(point);
    return;
  }
  thread_local PartFaces near;
  near.faces.clear();
  near.owners.clear();
  const auto add_part = [&](const BodyPart& part, std::size_t index) {
    const Vec3 centre = a.pose.to_world(part.centre);
    if (length_squared(centre - b.pose.position) > square(part.radius + b.radius + margin)) return;
    const Pose pose = part.placed(a.pose);
    const std::size_t first_face = near.faces.size(), first = points.size();
    near.list(part, pose, centre, b, margin);
    add_part_on_faces(part, pose, std::span(near.faces).subspan(first_face), margin, points);
    for (NearPoint& point : std::span(points).subspan(first)) {
      point.face += first_face;
      point.part = static_cast<std::uint16_t>(index);
    }
  };
  if (a.solid == nullptr) add_part(BodyPart(SphereShape{a.radius, false}), 0);
  for (std::size_t k = 0; a.solid != nullptr && k < a.solid->parts().size(); ++k)
    add_part(a.solid->parts()[k], k);
  if (!is_of_spheres(a.solid)) drop_seams(a, near.faces, points);
  for (NearPoint& point : points) {
    point.other_radius = rolling_radius_of(near.faces[point.face], point.normal);
    point.other_part = near.owners[point.face];
    point.face = 0;
  }
}

void find_points_of_parts(const Collider& a, std::span<const StandingFace> faces, double margin,
                          NearPoints& points) {
  thread_local std::vector<StandingFace> near;
  thread_local std::vector<std::uint32_t> places;
  const std::vector<BodyPart>& parts = a.solid->parts();
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const BodyPart& part = parts[index];
    const Vec3 centre = a.pose.to_world(part.centre);
    near.clear();
    places.clear();
    for (std::uint32_t k = 0; k < faces.size(); ++k) {
      const auto& [shape, face, pose] = faces[k];
      if (least_distance(*shape, face, pose.to_local(centre)) > part.radius + margin) continue;
      near.push_back(faces[k]);
      places.push_back(k);
    }
    const std::size_t first = points.size();
    add_part_on_faces(part, part.placed(a.pose), near, margin, points);
    for (NearPoint& point : std::span(points).subspan(first)) {
      point.face = places[point.face];
      point.part = static_cast<std::uint16_t>(index);
    }
  }
  drop_seams(a, faces, points);
}

}  // namespace trundle
