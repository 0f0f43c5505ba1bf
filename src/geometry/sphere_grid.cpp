#include "geometry/sphere_grid.hpp"

#include <numeric>

#include "geometry/grid_layout.hpp"

namespace trundle {

void SphereGrid::build(std::span<const Quad<double>> spheres, double skin, const PeriodicCell& cell,
                       const Workers& workers) {
  levels_ = lay_out_grid(spheres, skin, cell, workers);
  const std::size_t cell_of_points =
      levels_.empty() ? 0 : levels_.back().row(levels_.back().axes[0].cells, 0);
  const auto cell_of = [&](const Quad<double>& sphere) {
    if (sphere.w == 0) return cell_of_points;
    const GridLevel* level = &levels_.back();
    while (level->largest_radius < sphere.w) --level;
    const auto along = [&](const GridAxis& axis) { return axis.cell(axis.phase(sphere.xyz)); };
    return level->row(along(level->axes[0]), along(level->axes[1])) + along(level->axes[2]);
  };

  // A counting sort, in which places_ first holds each sphere's cell.
  places_.resize(spheres.size());
  order_.resize(spheres.size());
  workers.for_stretches(spheres.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) places_[i] = static_cast<std::uint32_t>(cell_of(spheres[i]));
  });
  cell_starts_.assign(cell_of_points + 3, 0);
  for (const std::uint32_t own_cell : places_) ++cell_starts_[own_cell + 2];
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  for (std::uint32_t i = 0; i < places_.size(); ++i) {
    places_[i] = cell_starts_[places_[i] + 1]++;
    order_[places_[i]] = i;
  }
}

SphereGrid::CellSpan SphereGrid::cells_near(const GridAxis& axis, const Vec3& point, double reach) {
  const double padded = reach * (1 + 1e-3), width = axis.period / axis.cells;
  if (2 * (padded + width) >= axis.period) return {0, axis.cells};
  const std::uint32_t first = axis.cell(axis.phase(point[axis.axis] - padded));
  const std::uint32_t last = axis.cell(axis.phase(point[axis.axis] + padded));
  return {first, (last + axis.cells - first) % axis.cells + 1};
}

}  // namespace trundle
