#include "app/report/shape_json.hpp"

#include <set>
#include <unordered_map>

#include "collision/body_shape.hpp"
#include "core/overloaded.hpp"

namespace trundle::report {
namespace {

using page::Json;

constexpr std::size_t kMostTerrainCells = 160;

// Moves each corner to the first that was seen in its cell of a grid, and drops what that flattens or
// doubles.
std::vector<Triangle> clustered(const Mesh& mesh, double cells) {
  const Vec3 low = mesh.bounds().low;
  const double cell = length(mesh.bounds().size()) / cells;
  std::unordered_map<std::uint64_t, Vec3> corners;
  std::set<std::array<std::uint64_t, 3>> seen;
  std::vector<Triangle> kept;
  for (const Triangle& triangle : mesh.triangles()) {
    std::array<std::uint64_t, 3> keys{};
    Triangle moved;
    for (std::size_t k = 0; k < 3; ++k) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        keys[k] = keys[k] << 16 | static_cast<std::uint64_t>((triangle[k][axis] - low[axis]) / cell);
      moved[k] = corners.try_emplace(keys[k], triangle[k]).first->second;
    }
    std::ranges::sort(keys);
    if (keys[0] != keys[1] && keys[1] != keys[2] && seen.insert(keys).second) kept.push_back(moved);
  }
  return kept;
}

Json mesh_json(const Mesh& mesh, std::size_t most_triangles) {
  const bool is_simplified = mesh.triangles().size() > most_triangles;
  std::vector<Triangle> fewer;
  for (double cells = sqrt(static_cast<double>(most_triangles)); is_simplified; cells *= 0.7) {
    fewer = clustered(mesh, cells);
    if (fewer.size() <= most_triangles) break;
  }
  std::vector<float> corners;
  for (const Triangle& triangle : is_simplified ? fewer : mesh.triangles()) {
    for (const Vec3& corner : triangle) {
      for (std::size_t axis = 0; axis < 3; ++axis) corners.push_back(static_cast<float>(corner[axis]));
    }
  }
  return {
      {"kind", "mesh"}, {"corners", page::base64(page::bytes_of(corners))}, {"simplified", is_simplified}};
}

Json terrain_json(const Terrain& terrain, std::size_t most_triangles) {
  const auto affordable = static_cast<std::size_t>(sqrt(0.5 * static_cast<double>(most_triangles)));
  const std::size_t cells = std::clamp<std::size_t>(affordable, 1, kMostTerrainCells);
  const auto share = [&](std::size_t i) { return static_cast<double>(i) / static_cast<double>(cells); };
  std::vector<float> heights;
  for (std::size_t j = 0; j <= cells; ++j) {
    for (std::size_t i = 0; i <= cells; ++i)
      heights.push_back(static_cast<float>(terrain.relief(terrain.extent().at(share(i), share(j))).height));
  }
  return {{"kind", "terrain"},
          {"min", vector_json(terrain.extent().low)},
          {"max", vector_json(terrain.extent().high)},
          {"cells", cells},
          {"heights", page::base64(page::bytes_of(heights))}};
}

}  // namespace

Json shape_json(const Shape& shape, std::size_t most_triangles) {
  return std::visit(
      Overloaded{
          [](const PlaneShape& plane) {
            return Json{{"kind", "plane"}, {"normal", vector_json(plane.normal)}};
          },
          [](const BoxShape& box) {
            return Json{{"kind", "box"}, {"size", vector_json(2.0 * box.half_size)}, {"inside", box.inside}};
          },
          [](const CylinderShape& cylinder) {
            return Json{{"kind", "cylinder"},
                        {"radius", cylinder.radius},
                        {"length", 2 * cylinder.half_length},
                        {"inside", cylinder.inside}};
          },
          [](const SphereShape& sphere) {
            return Json{{"kind", "sphere"}, {"radius", sphere.radius}, {"inside", sphere.inside}};
          },
          [](const CapsuleShape& capsule) {
            return Json{{"kind", "capsule"}, {"radius", capsule.radius}, {"length", 2 * capsule.half_length}};
          },
          [](const ConeShape& cone) {
            return Json{{"kind", "cone"}, {"radius", cone.radius}, {"length", 2 * cone.half_length}};
          },
          [](const EllipsoidShape& ellipsoid) {
            return Json{{"kind", "ellipsoid"}, {"radii", vector_json(ellipsoid.radii)}};
          },
          [&](const MeshShape& mesh) { return mesh_json(*mesh.mesh, most_triangles); },
          [&](const TerrainShape& ground) { return terrain_json(*ground.terrain, most_triangles); }},
      shape);
}

Json shape_json(const Body& ball, std::size_t most_triangles) {
  if (!ball.solid) return shape_json(SphereShape{ball.radius, false}, 0);
  if (ball.solid->is_basic() && !ball.solid->is_clump()) return shape_json(ball.solid->shape(), 0);
  if (!ball.solid->is_clump()) {
    Json parts = Json::array();
    for (const BodyPart& part : ball.solid->parts()) {
      const auto& [w, axis] = part.pose.rotation;
      parts.push_back({{"shape", shape_json(part.shape, most_triangles)},
                       {"position", vector_json(part.pose.position)},
                       {"rotation", {w, axis.x, axis.y, axis.z}}});
    }
    return {{"kind", "parts"}, {"parts", parts}};
  }
  Json spheres = Json::array();
  for (const auto& [centre, radius] : ball.solid->spheres())
    spheres.push_back({centre.x, centre.y, centre.z, radius});
  return {{"kind", "clump"}, {"spheres", spheres}};
}

}  // namespace trundle::report
