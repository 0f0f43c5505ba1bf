#include "collision/patch.hpp"

namespace trundle {
namespace {

Patch terrain_patch(const Terrain& terrain, const Vec3& point) {
  const Relief h = terrain.relief(point);
  const Vec3 normal = h.normal();
  return {{point.x, point.y, h.height},
          normal,
          {Vec3{1, 0, h.x}, Vec3{0, 1, h.y}},
          {-normal.z * tangential(Vec3{h.xx, h.xy, 0}, normal),
           -normal.z * tangential(Vec3{h.xy, h.yy, 0}, normal)}};
}

}  // namespace

bool has_patches(const Shape& shape) {
  return std::holds_alternative<PlaneShape>(shape) || std::holds_alternative<SphereShape>(shape) ||
         std::holds_alternative<TerrainShape>(shape);
}

Patch patch_at(const Shape& shape, const Vec3& point) {
  if (const auto* ground = std::get_if<TerrainShape>(&shape)) return terrain_patch(*ground->terrain, point);
  const auto* sphere = std::get_if<SphereShape>(&shape);
  const double bulge = sphere == nullptr ? 0 : (sphere->inside ? -1 : 1) / sphere->radius;
  const auto [foot, normal, distance] = nearest_on(shape, 0, point);
  const Vec3 first = tangential(abs(normal.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, normal);
  const Vec3 second = cross(normal, first);
  return {foot, normal, {first, second}, {bulge * first, bulge * second}};
}

}  // namespace trundle
