#include "collision/terrain.hpp"

#include <fmt/format.h>

namespace trundle {
namespace {

// A whole number of parts to each cell, because a spline's curvature peaks at its knots.
std::size_t survey_cells(std::size_t cells) {
  constexpr std::size_t kLeastCells = 256;
  return cells * ((kLeastCells + cells - 1) / cells);
}

}  // namespace

Terrain::Terrain(ReliefFunction relief, const Extent& extent, std::size_t cells_x, std::size_t cells_y)
    : relief_(std::move(relief)),
      extent_(extent),
      survey_(survey_terrain(relief_, extent, survey_cells(cells_x), survey_cells(cells_y))) {}

Nearest Terrain::nearest(const Vec3& point) const { return view().nearest(point); }

double Terrain::least_distance(const Vec3& point) const { return view().least_distance(point); }

std::string place_text(const Vec3& place) {
  const auto rounded = [](double value) { return std::round(1e6 * value) / 1e6 + 0.0; };  // Never -0.
  return fmt::format("x = {:.4g} m, y = {:.4g} m", rounded(place.x), rounded(place.y));
}

}  // namespace trundle
