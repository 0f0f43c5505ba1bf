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

/// Along z: all that is within `radius` of a line.
struct CapsuleShape {
  double radius;
  double half_length;  ///< Of the line.
};

/// Along z, with its base at -half_length and its tip at +half_length.
struct ConeShape {
  double radius;
  double half_length;
};

struct EllipsoidShape {
  Vec3 radii;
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

TRUNDLE_PORTABLE inline Nearest nearest_on_face(const CapsuleShape& capsule, std::uint32_t /*face*/,
                                                const Vec3& point) {
  const Vec3 on_line{0, 0, max(-capsule.half_length, min(point.z, capsule.half_length))};
  return walls::round_wall(capsule.radius, point - on_line, {1, 0, 0}, point);
}

[[gnu::noinline]] TRUNDLE_PORTABLE inline Nearest nearest_on_face(const ConeShape& cone,
                                                                  std::uint32_t /*face*/, const Vec3& point) {
  using namespace walls;
  const double height = 2 * cone.half_length, slant = sqrt(square(cone.radius) + square(height));
  const Nearest round = round_wall(cone.radius, {point.x, point.y, 0}, {1, 0, 0}, point);
  const Nearest base = flat_wall({0, 0, cone.half_length}, 1, point);
  const Vec3 rim{round.point.x, round.point.y, -cone.half_length}, tip{0, 0, cone.half_length};
  const double along = dot(point - rim, tip - rim) / slant;
  if (along > (1 + 1e-12) * slant) return outside_of(tip, point);
  if (base.distance > 0 && round.distance <= 0) return base;
  if (along < -1e-12 * slant) return outside_of(rim, point);
  const Vec3 normal = (height * round.normal + Vec3{0, 0, cone.radius}) / slant;
  const Nearest side = at_distance(point, normal, dot(point - rim, normal));
  return side.distance > base.distance ? side : base;
}

/// The foot of y is r_i^2 y_i / (t + r_i^2), for the t that puts it on the surface (Eberly, 2011). Newton's
/// method approaches `root`, which is t plus the least r_i^2, from below.
[[gnu::noinline]] TRUNDLE_PORTABLE inline Nearest nearest_on_face(const EllipsoidShape& ellipsoid,
                                                                  std::uint32_t /*face*/, const Vec3& point) {
  const Vec3& radii = ellipsoid.radii;
  const std::size_t thinnest = radii.z <= min(radii.x, radii.y) ? 2 : radii.y <= radii.x ? 1 : 0;
  const double least = square(radii[thinnest]);
  Vec3 y = point, spread{}, slope{};
  double root = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    spread[i] = square(radii[i]) - least;
    root = max(root, radii[i] * abs(y[i]) - spread[i]);
  }
  // Deep inside, two places may be equally near.
  if (root < 1e-9 * least) {
    y[thinnest] = (y[thinnest] < 0 ? -1e-9 : 1e-9) * radii[thinnest];
    root = 1e-9 * least;
  }
  for (int round = 0; round < 100; ++round) {
    double sum = 0, fall = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      slope[i] = y[i] / (root + spread[i]);
      sum += square(radii[i] * slope[i]);
      fall += square(radii[i] * slope[i]) / (root + spread[i]);
    }
    const double change = (sqrt(sum) - 1) * sum / fall;
    if (!(change > 1e-15 * root)) break;
    root += change;
  }
  const Vec3 foot{square(radii.x) * slope.x, square(radii.y) * slope.y, square(radii.z) * slope.z};
  const Vec3 normal = normalized(slope);
  return {foot, normal, dot(point - foot, normal)};
}

}  // namespace trundle
