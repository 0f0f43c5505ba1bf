#include "collision/shape.hpp"

#include "core/overloaded.hpp"

namespace trundle {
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
  return std::visit(Overloaded{[&](const MeshShape& kind) { return kind.mesh->nearest(face, point); },
                               [&](const TerrainShape& kind) { return kind.terrain->nearest(point); },
                               [&](const auto& kind) { return nearest_on_face(kind, face, point); }},
                    shape);
}

double least_distance(const Shape& shape, std::uint32_t face, const Vec3& point) {
  const auto* ground = std::get_if<TerrainShape>(&shape);
  return ground != nullptr ? ground->terrain->least_distance(point) : nearest_on(shape, face, point).distance;
}

void find_faces_near(const Shape& shape, const Vec3& point, double reach, std::vector<std::uint32_t>& found) {
  for_each_face_near(shape, point, reach, [&](std::uint32_t face) { found.push_back(face); });
}

Bounds bounds_of(const Shape& shape) {
  const auto centred = [](const Vec3& half_size) { return Bounds{-half_size, half_size}; };
  return std::visit(
      Overloaded{
          [](const PlaneShape&) { return Bounds{}; },
          [&](const BoxShape& box) { return centred(box.half_size); },
          [&](const CylinderShape& c) { return centred({c.radius, c.radius, c.half_length}); },
          [&](const SphereShape& s) { return centred({s.radius, s.radius, s.radius}); },
          [&](const CapsuleShape& c) { return centred({c.radius, c.radius, c.half_length + c.radius}); },
          [&](const ConeShape& c) { return centred({c.radius, c.radius, c.half_length}); },
          [&](const EllipsoidShape& e) { return centred(e.radii); },
          [](const MeshShape& kind) { return kind.mesh->bounds(); },
          [](const TerrainShape& kind) { return kind.terrain->survey().bounds; }},
      shape);
}

Bounds bounds_of(const Shape& shape, const Pose& pose) {
  const auto [low, high] = bounds_of(shape);
  Bounds placed;
  for (int corner = 0; corner < 8; ++corner) {
    placed.include(pose.to_world({(corner & 1) != 0 ? low.x : high.x, (corner & 2) != 0 ? low.y : high.y,
                                  (corner & 4) != 0 ? low.z : high.z}));
  }
  return placed;
}

bool is_endless(const Shape& shape) {
  return std::visit(
      Overloaded{[](const PlaneShape&) { return true; }, [](const BoxShape& box) { return box.inside; },
                 [](const CylinderShape& cylinder) { return cylinder.inside; },
                 [](const SphereShape& sphere) { return sphere.inside; }, [](const auto&) { return false; }},
      shape);
}

}  // namespace trundle
