// A collision's shape, and what follows from it.
#pragma once

#include "collision/body_part.hpp"
#include "io/sdf/contact.hpp"
#include "io/sdf/pose.hpp"
#include "io/sdf/resources.hpp"
#include "io/sdf/table_writer.hpp"

namespace trundle::sdf {

struct Collision {
  Element element;
  Element geometry;   ///< The <box>, <mesh> and so on.
  std::string name;   ///< In the scene, if its link is static.
  std::string shape;  ///< As the scene calls it.
  Pose pose;          ///< In the link's frame.
  Vec3 size{};  ///< A box's or a terrain's sides, an ellipsoid's radii, a mesh's scale or a plane's normal.
  double radius = 0, length = 0;
  std::filesystem::path file;  ///< Of a mesh or a terrain.
  std::string submesh;
  SurfaceParameters surface;
  std::string group;  ///< Members of one group pass through each other.

  [[nodiscard]] bool is(std::string_view other) const { return shape == other; }
  /// Only a surface can have such a shape.
  [[nodiscard]] bool is_ground() const { return is("plane") || is("terrain"); }
};

/// Reads `collision.geometry`. Returns why the shape cannot be used, or nothing.
std::string read_geometry(Collision& collision, Resources& resources);

/// All the keys of the shape but `shape` itself.
void write_dimensions(const Collision& collision, TableWriter& table);

/// In the collision's own frame. Not for ground.
BodyPart part_of(const Collision& collision);

/// How far the shape reaches along a unit vector of its own frame. Not for ground.
double reach_along(const Vec3& direction, const Collision& collision, Resources& resources);

}  // namespace trundle::sdf
