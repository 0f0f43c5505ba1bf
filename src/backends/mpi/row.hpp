#pragma once

#include "backends/mpi/message.hpp"
#include "collision/bounds.hpp"
#include "collision/periodic_cell.hpp"
#include "state/particles.hpp"

namespace trundle::mpi {

/// One row of the columns of Grains, on its way to another rank.
struct Row {
  Quad<double> position, velocity, spin;
  double mass;
  std::uint64_t id;
  std::uint32_t line = 0;  ///< In its file. Only the checks at the start use it.
};

inline Row row_of(const Particles& grains, std::size_t i) {
  return {grains.position[i], grains.velocity[i], grains.spin[i], grains.mass[i], grains.id[i]};
}

Particles columns_of(std::span<const Row> rows);
/// The grains that reach into `region` or its periodic images, of those that `is_wanted`.
std::vector<Row> rows_in(const Bounds& region, const PeriodicCell& cell, const Particles& grains,
                         const std::function<bool(std::size_t)>& is_wanted);

/// Joins what Team::deliver has brought.
std::vector<Row> joined(std::map<int, std::vector<Row>> parcels);

}  // namespace trundle::mpi
