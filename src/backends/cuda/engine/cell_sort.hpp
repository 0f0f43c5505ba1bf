#pragma once

#include <bit>

#include "backends/cuda/engine/grain_store.hpp"
#include "collision/grid_layout.hpp"

namespace trundle::cuda {

/// As a SphereGrid, and with the same cells, for grains on a device.
class CellSort {
 public:
  explicit CellSort(Device& device) : device_(device) {}

  /// For each place in sorted order, the index that the grain had.
  [[nodiscard]] const Buffer<std::uint32_t>& order() const { return order_; }
  /// Of the grains in that order.
  [[nodiscard]] GridView grid() const { return {levels_.span(), cell_starts_.data()}; }

  void sort(GrainStore& grains, double skin, const PeriodicCell& cell) {
    const std::uint32_t count = grains.size();
    const std::vector<GridLevel> levels = lay_out(grains, skin, cell);
    levels_.assign(levels);
    const std::size_t cells = GridView{levels}.cell_of_points() + 1;
    device_.run(FindCells{grid(), grains.columns().position, cells_.resize(count)}, count);
    device_.run(Enumerate{indices_.resize(count)}, count);
    const Device::Keyed sorted{sorted_cells_.resize(count), order_.resize(count)};
    if (count > 0)
      device_.sort({cells_.data(), indices_.data()}, sorted, count, static_cast<int>(std::bit_width(cells)));
    device_.run(FindCellStarts{sorted_cells_.span(), cell_starts_.resize(cells)}, cells);
  }

 private:
  std::vector<GridLevel> lay_out(GrainStore& grains, double skin, const PeriodicCell& cell) {
    SizeClasses classes;
    for (const std::uint64_t octave : grains.octaves()) {
      const SizeClass found = device_.run(MeasureSizeClass{grains.columns().position, octave}, grains.size());
      if (found.count > 0) classes[octave] = found;
    }
    const auto centres_at = [&](std::span<const std::uint32_t> indices) {
      indices_.assign(indices);
      const Particles sample = grains.fetch(indices_);
      std::vector<Vec3> centres(sample.size());
      std::ranges::transform(sample.position, centres.begin(), &Quad<double>::xyz);
      return centres;
    };
    return lay_out_grid(classes, grains.size(), centres_at, skin, cell);
  }

  Device& device_;
  Buffer<GridLevel> levels_{device_};
  Buffer<std::uint32_t> cells_{device_}, indices_{device_}, sorted_cells_{device_}, order_{device_},
      cell_starts_{device_};
};

}  // namespace trundle::cuda
