#include "collision/mesh_points.hpp"

#include <algorithm>

#include "collision/mesh_pair.hpp"
#include "collision/mesh_topology.hpp"
#include "collision/on_faces.hpp"

namespace trundle {
namespace {

// One mesh of a body, and where its points go.
struct MovingMesh {
  const BodyPart& part;
  const Mesh& mesh;
  const Pose& pose;
  double margin;
  NearPoints& points;

  [[nodiscard]] Vec3 centre() const { return pose.to_world(mesh.view().middle); }

  // Only the corners of its hull can touch a plane, or the wall of a container.
  void add_on_plane(const Nearest& plane) const {
    const Vec3 normal = rotate(inverse(pose.rotation), plane.normal);
    const double offset = dot(pose.position - plane.point, plane.normal);
    for (const Vec3& corner : mesh.hull()) {
      if (const double gap = offset + dot(corner, normal); gap < margin)
        points.push_back({pose.to_world(corner), plane.normal, gap});
    }
  }

  void add_corner(const Vec3& corner, const StandingFace& face) const {
    const Nearest nearest = face.nearest(corner);
    if (nearest.distance < margin) points.push_back({corner, nearest.normal, nearest.distance});
  }

  // To a mesh that is well within the edges of a box's face, that face is a plane.
  [[nodiscard]] bool is_over_one_face(const StandingFace& face) const {
    const auto* box = std::get_if<BoxShape>(face.shape);
    if (box == nullptr) return false;
    const Vec3 local = face.pose.to_local(centre());
    int within = 0, beyond = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      within += abs(local[axis]) + part.radius <= box->half_size[axis] ? 1 : 0;
      beyond += abs(local[axis]) > box->half_size[axis] ? 1 : 0;
    }
    return within == 2 && beyond == 1;
  }

  [[nodiscard]] std::span<const StandingFace> triangles_near(const StandingFace& face) const {
    thread_local std::vector<StandingFace> triangles;
    triangles.clear();
    list_triangles_near({&part.shape, kWholeMesh, pose}, face, margin, triangles);
    return triangles;
  }

  void add_on_terrain(const StandingFace& face) const {
    const double tightest = std::get<TerrainShape>(*face.shape).terrain->survey().hollow.radius;
    for (const StandingFace& triangle : triangles_near(face)) {
      const MeshTopology::Facet& facet = mesh.topology().facets[triangle.index];
      if (facet.is_spare) continue;
      const Convex placed(part.shape, triangle.index, pose);
      const Nearest below = face.nearest(placed.centre());
      double width = 0;
      for (const Vec3& corner : placed.corners()) width = max(width, length(corner - placed.centre()));
      // The most by which the ground is taken to rise above its tangent plane under the triangle.
      const double bulge = width * std::clamp(width / tightest, 0.1, 1.0);
      const double least_gap = -placed.top(-below.normal) - dot(below.point, below.normal) - bulge;
      if (least_gap > margin) continue;
      for (std::size_t k = 0; k < 3; ++k) {
        if ((facet.tips >> k & 1U) != 0) add_corner(placed.corners()[k], face);
      }
      if (least_gap < bulge && facet.facing * dot(placed.face_normals()[0], below.normal) < 0.5)
        add_humps_under_triangle(placed, face, margin, points);
    }
  }

  // The solid meets the mesh's triangles as it would those of a surface.
  void add_on_solid(const StandingFace& face) const {
    const std::size_t first = points.size();
    if (const auto* sphere = std::get_if<SphereShape>(face.shape)) {
      add_sphere_on_faces(face.pose.position, sphere->radius, triangles_near(face), margin, points);
    } else {
      const Vec3 half = bounds_of(*face.shape).high;
      add_convex_on_faces({*face.shape, 0, face.pose},
                          std::min({part.contact_radius, half.x, half.y, half.z}), triangles_near(face),
                          margin, points);
    }
    for (NearPoint& point : std::span(points).subspan(first)) point = seen_from_other(point);
  }

  void add_on_face(const StandingFace& face) const {
    if (std::holds_alternative<TerrainShape>(*face.shape)) return add_on_terrain(face);
    if (std::holds_alternative<PlaneShape>(*face.shape) ||
        (!is_endless(*face.shape) && is_over_one_face(face)))
      return add_on_plane(face.nearest(centre()));
    if (!is_endless(*face.shape)) return add_on_solid(face);
    for (const Vec3& corner : mesh.hull()) add_corner(pose.to_world(corner), face);
  }
};

}  // namespace

void list_triangles_near(const StandingFace& mesh, const StandingFace& other, double margin,
                         std::vector<StandingFace>& triangles) {
  const MeshView& view = *mesh_of(*mesh.shape);
  const auto add = [&](std::uint32_t triangle) { triangles.push_back({mesh.shape, triangle, mesh.pose}); };
  if (const auto* sphere = std::get_if<SphereShape>(other.shape))
    return view.for_each_near(mesh.pose.to_local(other.pose.position), sphere->radius + margin, add);
  const Quaternion back = inverse(other.pose.rotation);
  const Pose seen{other.pose.to_local(mesh.pose.position), back * mesh.pose.rotation};
  const bool is_convex = !std::holds_alternative<TerrainShape>(*other.shape);
  for (std::size_t i = 0; i < view.nodes.size();) {
    const MeshView::Node& node = view.nodes[i];
    const Vec3 half = 0.5 * node.bounds.size(), middle = node.bounds.low + half;
    // A convex solid lies wholly behind its tangent plane.
    Vec3 up{};
    double height = 0;
    if (is_convex) {
      const Nearest nearest = nearest_on(*other.shape, 0, seen.to_world(middle));
      up = rotate(inverse(seen.rotation), nearest.normal);
      height = nearest.distance;
    } else {
      height = least_distance(*other.shape, 0, seen.to_world(middle)) - length(half);
    }
    const bool is_near = height - (abs(up.x) * half.x + abs(up.y) * half.y + abs(up.z) * half.z) < margin;
    for (std::uint32_t k = node.first; is_near && k < node.first + node.count; ++k) {
      const auto is_low = [&](const Vec3& corner) { return height + dot(corner - middle, up) < margin; };
      if (std::ranges::any_of(view.triangles[k], is_low)) add(k);
    }
    i = is_near ? i + 1 : node.after;
  }
}

void add_mesh_on_faces(const BodyPart& part, const Pose& pose, std::span<const StandingFace> faces,
                       double margin, NearPoints& points) {
  const MovingMesh own{part, *std::get<MeshShape>(part.shape).mesh, pose, margin, points};
  for (std::size_t k = 0, end = 1; k < faces.size(); k = end++) {
    const StandingFace& face = faces[k];
    const std::size_t first = points.size();
    const auto* other = std::get_if<MeshShape>(face.shape);
    if (other == nullptr) {
      own.add_on_face(face);
    } else {
      while (end < faces.size() && faces[end].is_of_same_shape(face)) ++end;
      add_points_of_meshes(own.mesh, pose, *other->mesh, face.pose, part.contact_radius, margin, points);
    }
    // The triangles of one mesh are listed together, in ascending order.
    const auto listed = faces.subspan(k, end - k - 1);
    for (NearPoint& point : std::span(points).subspan(first))
      point.face =
          k + (std::ranges::lower_bound(listed, point.face, {}, &StandingFace::index) - listed.begin());
  }
}

}  // namespace trundle
