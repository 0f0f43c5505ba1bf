#include "collision/sphere_grid.hpp"

#include <numeric>

#include "collision/grid_layout.hpp"

namespace trundle {

void SphereGrid::build(std::span<const Quad<double>> spheres, double skin, const PeriodicCell& cell,
                       const Workers& workers) {
  levels_ = lay_out_grid(spheres, skin, cell, workers);
  const GridView grid = view();

  // A counting sort, in which places_ first holds each sphere's cell.
  places_.resize(spheres.size());
  order_.resize(spheres.size());
  workers.for_stretches(spheres.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      places_[i] = static_cast<std::uint32_t>(grid.cell_of(spheres[i]));
  });
  cell_starts_.assign(grid.cell_of_points() + 3, 0);
  for (const std::uint32_t own_cell : places_) ++cell_starts_[own_cell + 2];
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  for (std::uint32_t i = 0; i < places_.size(); ++i) {
    places_[i] = cell_starts_[places_[i] + 1]++;
    order_[places_[i]] = i;
  }
}

}  // namespace trundle
