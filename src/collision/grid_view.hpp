#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/math/quad.hpp"

namespace trundle {

/// One axis of a grid. Every axis wraps round: a periodic one with space itself, and an open one at a length
/// that spans most spheres. Stragglers then share cells with the others, and cost no memory.
struct GridAxis {
  std::size_t axis = 0;  ///< Which of x, y and z.
  double origin = 0;
  double period = 1;
  std::uint32_t cells = 1;  ///< 1, or at least 3, so that a cell's two neighbours differ.

  /// The place along the period, in units of 2^-32 of it.
  [[nodiscard]] TRUNDLE_PORTABLE std::uint32_t phase(double coordinate) const {
    constexpr double kFarthest = 0x1p62;
    const double steps = (coordinate - origin) * (0x1p32 / period);
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(max(-kFarthest, min(steps, kFarthest))));
  }
  [[nodiscard]] TRUNDLE_PORTABLE std::uint32_t phase(const Vec3& point) const {
    return phase((&point.x)[axis]);
  }
  [[nodiscard]] TRUNDLE_PORTABLE std::uint32_t cell(std::uint32_t phase) const {
    return (std::uint64_t{phase} * cells) >> 32;
  }
};

/// Spheres of like size, in cells so wide that neighbours lie in adjoining ones.
struct GridLevel {
  std::array<GridAxis, 3> axes;  ///< Cells are numbered along the last axis first.
  double largest_radius = 0;
  std::size_t first_cell = 0;
  std::uint32_t begin = 0, end = 0;  ///< The level's stretch of the sorted spheres.
  bool folded = false;               ///< Spheres that are far apart may share a cell.

  [[nodiscard]] TRUNDLE_PORTABLE std::size_t row(std::uint32_t slow, std::uint32_t middle) const {
    return first_cell + (std::size_t{slow} * axes[1].cells + middle) * axes[2].cells;
  }
};

/// The cells of a grid of sorted spheres, wherever they are kept.
struct GridView {
  std::span<const GridLevel> levels;  ///< From the largest spheres to the smallest.
  const std::uint32_t* cell_starts;   ///< The place of each cell's first sphere.

  /// The last cell, which is never searched.
  [[nodiscard]] TRUNDLE_PORTABLE std::size_t cell_of_points() const {
    return levels.empty() ? 0 : levels.back().row(levels.back().axes[0].cells, 0);
  }

  [[nodiscard]] TRUNDLE_INLINE std::size_t cell_of(const Quad<double>& sphere) const {
    if (sphere.w == 0) return cell_of_points();
    const GridLevel* level = &levels.back();
    while (level->largest_radius < sphere.w) --level;
    const auto along = [&](const GridAxis& axis) { return axis.cell(axis.phase(sphere.xyz)); };
    return level->row(along(level->axes[0]), along(level->axes[1])) + along(level->axes[2]);
  }

  /// Calls `visit(place)` once for each sphere of a level that may come within `reach` of `point`.
  template <class Visit>
  TRUNDLE_PORTABLE void for_each_near(const GridLevel& level, const Vec3& point, double reach,
                                      const Visit& visit) const {
    std::array<CellSpan, 3> span{};
    for (std::size_t k = 0; k < 3; ++k)
      span[k] = cells_near(level.axes[k], point, reach + level.largest_radius);
    const std::uint32_t row_cells = level.axes[2].cells, from = span[2].first, to = from + span[2].count;
    const auto visit_cells = [&](std::size_t first, std::size_t last) {
      for (std::uint32_t place = cell_starts[first]; place < cell_starts[last]; ++place) visit(place);
    };
    for (std::uint32_t i = 0; i < span[0].count; ++i) {
      for (std::uint32_t j = 0; j < span[1].count; ++j) {
        const std::size_t row =
            level.row((span[0].first + i) % level.axes[0].cells, (span[1].first + j) % level.axes[1].cells);
        visit_cells(row + from, row + (to < row_cells ? to : row_cells));
        if (to > row_cells) visit_cells(row, row + to - row_cells);
      }
    }
  }

  template <class Visit>
  TRUNDLE_PORTABLE void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    for (const GridLevel& level : levels) for_each_near(level, point, reach, visit);
  }

 private:
  struct CellSpan {
    std::uint32_t first, count;
  };

  TRUNDLE_PORTABLE static CellSpan cells_near(const GridAxis& axis, const Vec3& point, double reach) {
    const double padded = reach * (1 + 1e-3), width = axis.period / axis.cells;
    if (2 * (padded + width) >= axis.period) return {0, axis.cells};
    const std::uint32_t first = axis.cell(axis.phase(point[axis.axis] - padded));
    const std::uint32_t last = axis.cell(axis.phase(point[axis.axis] + padded));
    return {first, (last + axis.cells - first) % axis.cells + 1};
  }
};

}  // namespace trundle
