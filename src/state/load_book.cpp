#include "state/load_book.hpp"

namespace trundle {
namespace {

// Of equally near ones the first, as `triangle_under` takes it.
std::uint32_t nearest_triangle(const Mesh& mesh, const Vec3& point) {
  std::pair<double, std::uint32_t> best{kInfinity, 0};
  const double size = length(mesh.bounds().size());
  const double farthest = size + length(point - mesh.bounds().clamp(point));
  for (double reach = 1e-4 * size; best.first == kInfinity && reach < 8 * farthest; reach *= 8) {
    mesh.view().for_each_near(point, reach, [&](std::uint32_t triangle) {
      best = std::min(best, {mesh.nearest(triangle, point).distance, triangle});
    });
  }
  return best.second;
}

}  // namespace

void LoadSample::include(const LoadSample& other) {
  surfaces.resize(std::max(surfaces.size(), other.surfaces.size()));
  for (std::size_t k = 0; k < other.surfaces.size(); ++k) surfaces[k].include(other.surfaces[k]);
  spots.insert(spots.end(), other.spots.begin(), other.spots.end());
}

void find_triangles(const Measures& measures, std::span<Spot> spots) {
  for (Spot& spot : spots) {
    if (spot.triangle != Spot::kUnknown) continue;
    const std::shared_ptr<const Mesh>& mesh = measures.map_of(spot.surface)->mesh;
    spot.triangle = mesh ? nearest_triangle(*mesh, spot.point) : 0;
  }
}

LoadSums LoadSums::of(const Model& model, bool with_triangles) {
  LoadSums sums{std::vector<SurfaceSum>(model.surfaces.size())};
  if (!with_triangles) return sums;
  for (const std::optional<SurfaceMap>& map : model.measures.maps)
    sums.triangles.emplace_back(map ? map->size() : 0);
  return sums;
}

void LoadSums::add(std::span<const SurfaceSum> more, double factor) {
  for (std::size_t k = 0; k < more.size(); ++k) surfaces[k].include(more[k], factor);
}

void LoadSums::add(std::span<const Spot> spots, double factor) {
  for (const Spot& spot : spots) {
    surfaces[spot.surface].rubbing += factor * spot.sum.rubbing;
    if (!triangles.empty()) triangles[spot.surface][spot.triangle].include(spot.sum, factor);
  }
}

}  // namespace trundle
