// The shapes of surfaces, each in its own frame. A shape has one or more faces, and a sphere touches each
// face at one point at most: a solid has one face, a container one for each wall, and a mesh one for each
// triangle.
#pragma once

#include <memory>
#include <variant>

#include "geometry/mesh.hpp"
#include "geometry/terrain.hpp"

namespace trundle {

/// Solid behind its normal.
struct PlaneShape {
  Vec3 normal;
};

struct BoxShape {
  Vec3 half_size;
  bool inside;  ///< A container.
};

/// Along z.
struct CylinderShape {
  double radius;
  double half_length;
  bool inside;
};

struct SphereShape {
  double radius;
  bool inside;
};

struct MeshShape {
  std::shared_ptr<const Mesh> mesh;
};

struct TerrainShape {
  std::shared_ptr<const Terrain> terrain;
};

using Shape = std::variant<PlaneShape, BoxShape, CylinderShape, SphereShape, MeshShape, TerrainShape>;

std::uint32_t face_count(const Shape& shape);

Nearest nearest_on(const Shape& shape, std::uint32_t face, const Vec3& point);

/// The distance to a face or, where that is costly to find, a number below it.
double least_distance(const Shape& shape, std::uint32_t face, const Vec3& point);

/// Appends the faces whose least_distance from `point` is within `reach`.
void find_faces_near(const Shape& shape, const Vec3& point, double reach, std::vector<std::uint32_t>& found);

/// Empty for a plane.
Bounds bounds_of(const Shape& shape);

/// True if the solid part goes on for ever, as that of a plane or round a container.
bool is_endless(const Shape& shape);

}  // namespace trundle
