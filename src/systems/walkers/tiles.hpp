#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "collision/bounds.hpp"

namespace trundle::walking {

/// Square cells over a rectangle in x and y, each with the indices of the things that were entered in it.
class Tiles {
 public:
  Tiles() = default;
  Tiles(const Bounds& bounds, double width) : low_(bounds.low), width_(width) {
    for (std::size_t axis = 0; axis < 2; ++axis)
      counts_[axis] = 1 + static_cast<std::int64_t>(bounds.size()[axis] / width);
    cells_.resize(counts_[0] * counts_[1]);
  }

  /// The least width at which about `count` cells cover the bounds.
  static double width_for(const Bounds& bounds, std::size_t count) {
    const Vec3 size = bounds.size();
    const auto cells = static_cast<double>(count);
    return max(sqrt(size.x * size.y / cells), (size.x + size.y) / cells);
  }

  [[nodiscard]] double width() const { return width_; }
  /// The nearest column, for axis 0, or row.
  [[nodiscard]] std::int64_t cell(std::size_t axis, double coordinate) const {
    return static_cast<std::int64_t>(
        std::clamp((coordinate - low_[axis]) / width_, 0.0, static_cast<double>(counts_[axis] - 1)));
  }
  [[nodiscard]] double edge(std::size_t axis, std::int64_t cell) const {
    return low_[axis] + static_cast<double>(cell) * width_;
  }
  [[nodiscard]] const std::vector<std::uint32_t>& at(std::int64_t column, std::int64_t row) const {
    return cells_[column * counts_[1] + row];
  }

  /// Enters a thing in those cells under its bounds for which `is_near(middle of the cell)`.
  template <class IsNear>
  void enter(std::uint32_t index, const Bounds& bounds, const IsNear& is_near) {
    for (auto column = cell(0, bounds.low.x); column <= cell(0, bounds.high.x); ++column) {
      for (auto row = cell(1, bounds.low.y); row <= cell(1, bounds.high.y); ++row) {
        if (is_near(Vec3{edge(0, column) + 0.5 * width_, edge(1, row) + 0.5 * width_, 0}))
          cells_[column * counts_[1] + row].push_back(index);
      }
    }
  }
  void enter(std::uint32_t index, const Bounds& bounds) {
    enter(index, bounds, [](const Vec3& /*middle*/) { return true; });
  }

  /// Visits what is in the cells round a point, once for each cell.
  template <class Visit>
  void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    const std::int64_t last_column = cell(0, point.x + reach);
    const std::int64_t first_row = cell(1, point.y - reach), last_row = cell(1, point.y + reach);
    for (std::int64_t column = cell(0, point.x - reach); column <= last_column; ++column) {
      for (std::int64_t row = first_row; row <= last_row; ++row) {
        for (const std::uint32_t index : at(column, row)) visit(index);
      }
    }
  }

  /// How many `for_each_near` would visit.
  [[nodiscard]] std::size_t count_near(const Vec3& point, double reach) const {
    std::size_t count = 0;
    for (auto column = cell(0, point.x - reach); column <= cell(0, point.x + reach); ++column) {
      for (auto row = cell(1, point.y - reach); row <= cell(1, point.y + reach); ++row)
        count += at(column, row).size();
    }
    return count;
  }

 private:
  Vec3 low_{};
  double width_ = 1;
  std::array<std::int64_t, 2> counts_{1, 1};
  std::vector<std::vector<std::uint32_t>> cells_{1};
};

}  // namespace trundle::walking
