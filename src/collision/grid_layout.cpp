#include "collision/grid_layout.hpp"

#include <algorithm>
#include <mutex>

namespace trundle {
namespace {

SizeClasses count_sizes(std::span<const Quad<double>> spheres, const Workers& workers) {
  SizeClasses classes;
  std::mutex mutex;
  workers.for_stretches(spheres.size(), [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t kOctaves = 64;  // Radii that differ by more share a class, which only costs time.
    std::array<SizeClass, kOctaves> own;
    for (std::size_t i = begin; i < end; ++i) {
      const auto& [centre, radius] = spheres[i];
      if (radius > 0) own[octave(radius) % kOctaves].include({{centre, centre}, radius, 1});
    }
    const std::lock_guard lock(mutex);
    for (const SizeClass& found : own) {
      if (found.count > 0) classes[octave(found.largest_radius)].include(found);
    }
  });
  return classes;
}

// Searching between levels is slow, so small spheres get a level of their own only if, densely packed, they
// would crowd the cells of the large ones.
std::vector<SizeClass> join_classes(const SizeClasses& classes) {
  constexpr double kMostInCell = 6;
  const auto cube = [](double x) { return x * x * x; };
  double volume = 0;
  for (const auto& [key, size] : classes)
    volume += static_cast<double>(size.count) * cube(size.largest_radius);
  std::vector<SizeClass> levels;
  for (const auto& [key, size] : classes) {
    const bool fits = !levels.empty() && static_cast<double>(levels.back().count + size.count) *
                                                 cube(levels.back().largest_radius) <=
                                             kMostInCell * volume;
    if (!fits) levels.emplace_back();
    levels.back().include(size);
  }
  return levels;
}

// The lengths that span all but the stragglers, from a sample.
Vec3 bulk_extent(std::size_t count, const CentresAt& centres_at) {
  constexpr std::size_t kSample = 128;
  std::array<std::uint32_t, kSample> indices{};
  // A large prime stride, since an even one could follow the rows of sorted spheres.
  for (std::size_t k = 0; k < kSample; ++k) indices[k] = (k * 2654435761U) % count;
  std::vector<Vec3> sample = centres_at(indices);
  Vec3 extent{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::ranges::sort(sample, {}, [axis](const Vec3& centre) { return centre[axis]; });
    extent[axis] = 1.5 * (sample[kSample - 1 - kSample / 16][axis] - sample[kSample / 16][axis]);
  }
  return extent;
}

GridLevel lay_out_level(const SizeClass& size, std::size_t count, const CentresAt& centres_at, double skin,
                        const PeriodicCell& cell) {
  const double width =
      (2 * size.largest_radius + skin) * (1 + 1e-3);  // With room for the rounding of phases.
  const double most_cells = 6 * static_cast<double>(size.count) + 64;
  const auto cells_in = [&](double length) { return length < 3 * width ? 1.0 : std::floor(length / width); };
  Vec3 period = cell.period;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0) period[axis] = size.centres.size()[axis] + 3 * width;
  }
  const Vec3 whole = period;
  const auto too_many = [&] {
    constexpr double kMostAlongAxis = 1 << 20;
    return cells_in(period.x) * cells_in(period.y) * cells_in(period.z) > most_cells ||
           max(period.x, max(period.y, period.z)) > kMostAlongAxis * width;
  };
  const Vec3 bulk = too_many() ? bulk_extent(count, centres_at) : Vec3{};
  for (std::size_t axis = 0; axis < 3 && too_many(); ++axis) {
    if (cell.period[axis] == 0) period[axis] = min(period[axis], bulk[axis] + 3 * width);
  }
  while (too_many()) period[period.x >= max(period.y, period.z) ? 0 : period.y >= period.z ? 1 : 2] /= 2;

  GridLevel level{.largest_radius = size.largest_radius, .folded = period != whole};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double origin = cell.period[axis] > 0 ? cell.low[axis] : size.centres.low[axis] - 1.5 * width;
    // Counting from near zero keeps the bulk's phases exact when a straggler is very far away.
    level.axes[axis] = {axis, level.folded ? std::fmod(origin, period[axis]) : origin, period[axis],
                        static_cast<std::uint32_t>(cells_in(period[axis]))};
  }
  // Slices across the longest axis have the fewest pairs between them, and long rows the fewest ends.
  std::ranges::stable_sort(level.axes, std::greater<>(), &GridAxis::cells);
  std::swap(level.axes[1], level.axes[2]);
  return level;
}

}  // namespace

std::vector<GridLevel> lay_out_grid(std::span<const Quad<double>> spheres, double skin,
                                    const PeriodicCell& cell, const Workers& workers) {
  const auto centres_at = [&](std::span<const std::uint32_t> indices) {
    std::vector<Vec3> centres;
    for (const std::uint32_t index : indices) centres.push_back(spheres[index].xyz);
    return centres;
  };
  return lay_out_grid(count_sizes(spheres, workers), spheres.size(), centres_at, skin, cell);
}

std::vector<GridLevel> lay_out_grid(const SizeClasses& classes, std::size_t count,
                                    const CentresAt& centres_at, double skin, const PeriodicCell& cell) {
  std::vector<GridLevel> levels;
  for (const SizeClass& size : join_classes(classes)) {
    GridLevel level = lay_out_level(size, count, centres_at, skin, cell);
    if (!levels.empty()) {
      level.first_cell = levels.back().row(levels.back().axes[0].cells, 0);
      level.begin = levels.back().end;
    }
    level.end = level.begin + static_cast<std::uint32_t>(size.count);
    levels.push_back(level);
  }
  return levels;
}

}  // namespace trundle
