// The shapes of surfaces, each in its own frame. A shape has one or more faces, and a sphere touches each
// face at one point at most: a solid has one face, a container one for each wall, and a mesh one for each
// triangle.
#pragma once

#include <memory>
#include <variant>

#include "collision/mesh.hpp"
#include "collision/plain_shapes.hpp"
#include "collision/pose.hpp"
#include "collision/terrain.hpp"

namespace trundle {

struct MeshShape {
  std::shared_ptr<const Mesh> mesh;
};

struct TerrainShape {
  std::shared_ptr<const Terrain> terrain;
};

using Shape = std::variant<PlaneShape, BoxShape, CylinderShape, SphereShape, MeshShape, TerrainShape,
                           CapsuleShape, ConeShape, EllipsoidShape>;

std::uint32_t face_count(const Shape& shape);

Nearest nearest_on(const Shape& shape, std::uint32_t face, const Vec3& point);

/// The distance to a face or, where that is costly to find, a number below it.
double least_distance(const Shape& shape, std::uint32_t face, const Vec3& point);

/// Null unless it is a mesh.
inline const MeshView* mesh_of(const Shape& shape) {
  const auto* kind = std::get_if<MeshShape>(&shape);
  return kind != nullptr ? &kind->mesh->view() : nullptr;
}

/// Calls `visit(face)` for those whose least_distance from `point` is within `reach`. A GPU has its own type
/// of shape, with the four functions above.
template <class AnyShape, class Visit>
TRUNDLE_PORTABLE void for_each_face_near(const AnyShape& shape, const Vec3& point, double reach,
                                         const Visit& visit) {
  if (const MeshView* mesh = mesh_of(shape)) return mesh->for_each_near(point, reach, visit);
  for (std::uint32_t face = 0, count = face_count(shape); face < count; ++face) {
    if (least_distance(shape, face, point) <= reach) visit(face);
  }
}

/// Appends those faces.
void find_faces_near(const Shape& shape, const Vec3& point, double reach, std::vector<std::uint32_t>& found);

/// Empty for a plane.
Bounds bounds_of(const Shape& shape);
Bounds bounds_of(const Shape& shape, const Pose& pose);

/// True if the solid part goes on for ever, as that of a plane or round a container.
bool is_endless(const Shape& shape);

}  // namespace trundle
