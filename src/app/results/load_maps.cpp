#include "app/results/load_maps.hpp"

#include "collision/tessellate.hpp"
#include "io/formats/vtk_writer.hpp"
#include "laws/wear.hpp"

namespace trundle {
namespace {

struct LoadedTriangle {
  Triangle corners;
  std::int64_t surface;
  double pressure, shear, wear, worn;
};

double area_of(const Triangle& t) { return 0.5 * length(cross(t[1] - t[0], t[2] - t[0])); }

}  // namespace

std::vector<Triangle> triangles_to_draw(const Shape& shape, const Pose& pose, const Bounds& seen,
                                        int segments) {
  const Vec3 middle = seen.empty() ? Vec3{} : pose.to_local(0.5 * (seen.low + seen.high));
  const double size = seen.empty() ? 0 : length(seen.size());
  return tessellate(shape, middle, size > 0 ? size : 1, segments);
}

bool write_load_frame(const RunView& run, const std::filesystem::path& file, const Bounds& seen,
                      LoadMark& mark) {
  const Model& model = run.model;
  if (model.measures.maps.empty()) return false;
  const LoadSums means = take_mean_loads(run, mark, true);
  std::vector<LoadedTriangle> all;
  for (std::size_t k = 0; k < model.surfaces.size(); ++k) {
    const SurfaceMap* map = model.measures.map_of(k);
    if (map == nullptr || !model.surfaces[k].period.holds(time_of(run))) continue;
    const Pose& pose = run.state.surfaces.placed[k].pose;
    const auto add = [&](const Triangle& own, std::size_t piece, double area) {
      const TriangleSum& mean = means.triangles[k][piece];
      const double wear = map->wear.value_or(0);
      all.push_back({{pose.to_world(own[0]), pose.to_world(own[1]), pose.to_world(own[2])},
                     static_cast<std::int64_t>(k) + 1,
                     mean.pressing / area,
                     max(0.0, mean.shearing) / area,
                     laws::worn_volume(wear, max(0.0, mean.rubbing)) / area,
                     laws::worn_volume(wear, mark.sums.triangles[k][piece].rubbing) / area});
    };
    if (map->mesh) {
      const std::vector<Triangle>& triangles = map->mesh->triangles();
      for (std::size_t piece = 0; piece < triangles.size(); ++piece)
        add(triangles[piece], piece, area_of(triangles[piece]));
      continue;
    }
    const std::vector<Triangle> square_piece =
        triangles_to_draw(model.surfaces[k].shape, pose, seen, kMostSegments);
    for (const Triangle& triangle : square_piece)
      add(triangle, 0, static_cast<double>(square_piece.size()) * area_of(triangle));
  }
  if (all.empty()) return false;
  const auto corners = [](std::size_t i) {
    const auto first = static_cast<std::uint32_t>(3 * i);
    return VtpWriter::Corners{first, first + 1, first + 2};
  };
  VtpWriter(
      3 * all.size(), [&](std::size_t i) { return all[i / 3].corners[i % 3]; }, all.size(), corners)
      .integers("surface", [&](std::size_t i) { return all[i / 3].surface; })
      .cell_scalars("pressure", [&](std::size_t i) { return all[i].pressure; })
      .cell_scalars("shear", [&](std::size_t i) { return all[i].shear; })
      .cell_scalars("wear", [&](std::size_t i) { return all[i].wear; })
      .cell_scalars("worn", [&](std::size_t i) { return all[i].worn; })
      .write(file);
  return true;
}

}  // namespace trundle
