#include "backends/mpi/row.hpp"

namespace trundle::mpi {

Particles columns_of(std::span<const Row> rows) {
  Particles grains;
  for (const Row& row : rows) grains.add(row);
  return grains;
}

std::vector<Row> rows_in(const Bounds& region, const PeriodicCell& cell, const Particles& grains,
                         const std::function<bool(std::size_t)>& is_wanted) {
  const Vec3 middle = 0.5 * (region.low + region.high), half = 0.5 * region.size();
  std::vector<Row> rows;
  for (std::size_t i = 0; i < grains.size(); ++i) {
    const Vec3 offset = cell.shortest(grains.position[i].xyz - middle);
    if (length_squared(offset - Bounds{-half, half}.clamp(offset)) <= square(grains.radius(i)) &&
        is_wanted(i))
      rows.push_back(row_of(grains, i));
  }
  return rows;
}

std::vector<Row> joined(std::map<int, std::vector<Row>> parcels) {
  std::size_t count = 0;
  for (const auto& [sender, rows] : parcels) count += rows.size();
  std::vector<Row> all;
  all.reserve(count);
  for (; !parcels.empty(); parcels.erase(parcels.begin())) extend(all, parcels.begin()->second);
  return all;
}

}  // namespace trundle::mpi
