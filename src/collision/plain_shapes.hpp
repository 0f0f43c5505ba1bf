// The shapes that a few numbers describe, and the nearest places on their faces.
#pragma once

#include <cstdint>

#include "collision/bounds.hpp"
#include "collision/nearest.hpp"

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

namespace walls {

TRUNDLE_PORTABLE inline Nearest at_distance(const Vec3& point, const Vec3& normal, double distance) {
  return {point - distance * normal, normal, distance};
}

TRUNDLE_PORTABLE inline Nearest reversed(const Nearest& nearest) {
  return {nearest.point, -nearest.normal, -nearest.distance};
}

// The outside of the flat wall `half_size` from the centre. Faces 0 to 5 look to +z, -z, +x, -x, +y and -y.
TRUNDLE_PORTABLE inline Nearest flat_wall(const Vec3& half_size, std::uint32_t face, const Vec3& point) {
  const std::size_t axis = (face / 2 + 2) % 3;
  Vec3 normal{};
  normal[axis] = face % 2 == 0 ? 1 : -1;
  return at_distance(point, normal, normal[axis] * point[axis] - half_size[axis]);
}

// The outside of a round wall; `outward` goes from its centre or axis to the point.
TRUNDLE_PORTABLE inline Nearest round_wall(double radius, const Vec3& outward, const Vec3& otherwise,
                                           const Vec3& point) {
  const double size = length(outward);
  return at_distance(point, size > 0 ? outward / size : otherwise, size - radius);
}

TRUNDLE_PORTABLE inline Nearest outside_of(const Vec3& foot, const Vec3& point) {
  const double distance = length(point - foot);
  return {foot, (point - foot) / distance, distance};
}

}  // namespace walls

TRUNDLE_PORTABLE inline Nearest nearest_on_face(const PlaneShape& plane, std::uint32_t /*face*/,
                                                const Vec3& point) {
  return walls::at_distance(point, plane.normal, dot(point, plane.normal));
}

TRUNDLE_PORTABLE inline Nearest nearest_on_face(const BoxShape& box, std::uint32_t face, const Vec3& point) {
  using namespace walls;
  if (box.inside) return reversed(flat_wall(box.half_size, face, point));
  const Vec3 foot = Bounds{-box.half_size, box.half_size}.clamp(point);
  if (length_squared(point - foot) > 0) return outside_of(foot, point);
  Nearest way_out = flat_wall(box.half_size, 0, point);
  for (std::uint32_t other = 1; other < 6; ++other) {
    const Nearest wall = flat_wall(box.half_size, other, point);
    if (wall.distance > way_out.distance) way_out = wall;
  }
  return way_out;
}

TRUNDLE_PORTABLE inline Nearest nearest_on_face(const CylinderShape& cylinder, std::uint32_t face,
                                                const Vec3& point) {
  using namespace walls;
  const Vec3 ends{0, 0, cylinder.half_length};
  const Nearest side = round_wall(cylinder.radius, {point.x, point.y, 0}, {1, 0, 0}, point);
  if (cylinder.inside) return reversed(face < 2 ? flat_wall(ends, face, point) : side);
  const Nearest end = flat_wall(ends, point.z >= 0 ? 0 : 1, point);
  if (side.distance > 0 && end.distance > 0)
    return outside_of({side.point.x, side.point.y, end.point.z}, point);
  return side.distance > end.distance ? side : end;
}

TRUNDLE_PORTABLE inline Nearest nearest_on_face(const SphereShape& sphere, std::uint32_t /*face*/,
                                                const Vec3& point) {
  using namespace walls;
  return sphere.inside ? reversed(round_wall(sphere.radius, point, {0, 0, -1}, point))
                       : round_wall(sphere.radius, point, {0, 0, 1}, point);
}

}  // namespace trundle
