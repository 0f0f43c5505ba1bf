#include "geometry/shape.hpp"

#include "base/overloaded.hpp"

namespace trundle {
namespace {

constexpr Vec3 kUp{0, 0, 1};

Nearest at_distance(const Vec3& point, const Vec3& normal, double distance) {
  return {point - distance * normal, normal, distance};
}

Nearest reversed(const Nearest& nearest) { return {nearest.point, -nearest.normal, -nearest.distance}; }

// The outside of the flat wall `half_size` from the centre. Faces 0 to 5 look to +z, -z, +x, -x, +y and -y.
Nearest flat_wall(const Vec3& half_size, std::uint32_t face, const Vec3& point) {
  const std::size_t axis = (face / 2 + 2) % 3;
  Vec3 normal{};
  normal[axis] = face % 2 == 0 ? 1 : -1;
  return at_distance(point, normal, normal[axis] * point[axis] - half_size[axis]);
}

// The outside of a round wall; `outward` goes from its centre or axis to the point.
Nearest round_wall(double radius, const Vec3& outward, const Vec3& otherwise, const Vec3& point) {
  const double size = length(outward);
  return at_distance(point, size > 0 ? outward / size : otherwise, size - radius);
}

Nearest outside_of(const Vec3& foot, const Vec3& point) {
  const double distance = length(point - foot);
  return {foot, (point - foot) / distance, distance};
}

Nearest nearest_on_face(const PlaneShape& plane, std::uint32_t /*face*/, const Vec3& point) {
  return at_distance(point, plane.normal, dot(point, plane.normal));
}

Nearest nearest_on_face(const BoxShape& box, std::uint32_t face, const Vec3& point) {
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

Nearest nearest_on_face(const CylinderShape& cylinder, std::uint32_t face, const Vec3& point) {
  const Vec3 ends{0, 0, cylinder.half_length};
  const Nearest side = round_wall(cylinder.radius, {point.x, point.y, 0}, {1, 0, 0}, point);
  if (cylinder.inside) return reversed(face < 2 ? flat_wall(ends, face, point) : side);
  const Nearest end = flat_wall(ends, point.z >= 0 ? 0 : 1, point);
  if (side.distance > 0 && end.distance > 0)
    return outside_of({side.point.x, side.point.y, end.point.z}, point);
  return side.distance > end.distance ? side : end;
}

Nearest nearest_on_face(const SphereShape& sphere, std::uint32_t /*face*/, const Vec3& point) {
  return sphere.inside ? reversed(round_wall(sphere.radius, point, -kUp, point))
                       : round_wall(sphere.radius, point, kUp, point);
}

Nearest nearest_on_face(const MeshShape& shape, std::uint32_t face, const Vec3& point) {
  return shape.mesh->nearest(face, point);
}

Nearest nearest_on_face(const TerrainShape& shape, std::uint32_t /*face*/, const Vec3& point) {
  return shape.terrain->nearest(point);
}

}  // namespace

std::uint32_t face_count(const Shape& shape) {
  return std::visit(Overloaded{[](const MeshShape& kind) {
                                 return static_cast<std::uint32_t>(kind.mesh->triangles().size());
                               },
                               [](const BoxShape& box) { return box.inside ? 6U : 1U; },
                               [](const CylinderShape& cylinder) { return cylinder.inside ? 3U : 1U; },
                               [](const auto&) { return 1U; }},
                    shape);
}

Nearest nearest_on(const Shape& shape, std::uint32_t face, const Vec3& point) {
  return std::visit([&](const auto& kind) { return nearest_on_face(kind, face, point); }, shape);
}

double least_distance(const Shape& shape, std::uint32_t face, const Vec3& point) {
  const auto* ground = std::get_if<TerrainShape>(&shape);
  return ground != nullptr ? ground->terrain->least_distance(point) : nearest_on(shape, face, point).distance;
}

void find_faces_near(const Shape& shape, const Vec3& point, double reach, std::vector<std::uint32_t>& found) {
  if (const auto* kind = std::get_if<MeshShape>(&shape)) return kind->mesh->find_near(point, reach, found);
  for (std::uint32_t face = 0, count = face_count(shape); face < count; ++face) {
    if (least_distance(shape, face, point) <= reach) found.push_back(face);
  }
}

Bounds bounds_of(const Shape& shape) {
  const auto centred = [](const Vec3& half_size) { return Bounds{-half_size, half_size}; };
  return std::visit(Overloaded{[](const PlaneShape&) { return Bounds{}; },
                               [&](const BoxShape& box) { return centred(box.half_size); },
                               [&](const CylinderShape& c) {
                                 return centred({c.radius, c.radius, c.half_length});
                               },
                               [&](const SphereShape& s) {
                                 return centred({s.radius, s.radius, s.radius});
                               },
                               [](const MeshShape& kind) { return kind.mesh->bounds(); },
                               [](const TerrainShape& kind) { return kind.terrain->survey().bounds; }},
                    shape);
}

bool is_endless(const Shape& shape) {
  return std::visit(
      Overloaded{[](const PlaneShape&) { return true; }, [](const MeshShape&) { return false; },
                 [](const TerrainShape&) { return false; }, [](const auto& solid) { return solid.inside; }},
      shape);
}

}  // namespace trundle
