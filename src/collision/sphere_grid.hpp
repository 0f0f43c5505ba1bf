#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/grid_view.hpp"
#include "collision/periodic_cell.hpp"
#include "core/parallel.hpp"

namespace trundle {

/// Sorts spheres by size and place, to find those whose gap is under a skin. Points (radius 0) go last and
/// are never found.
class SphereGrid {
 public:
  /// Each sphere is a centre and a radius.
  void build(std::span<const Quad<double>> spheres, double skin, const PeriodicCell& cell,
             const Workers& workers);

  /// For each place in sorted order, the index that the sphere had.
  [[nodiscard]] const std::vector<std::uint32_t>& order() const { return order_; }
  /// For each index that a sphere had, its place in sorted order.
  [[nodiscard]] const std::vector<std::uint32_t>& places() const { return places_; }
  /// From the largest spheres to the smallest.
  [[nodiscard]] const std::vector<GridLevel>& levels() const { return levels_; }
  /// The place of each cell's first sphere.
  [[nodiscard]] const std::uint32_t* cell_starts() const { return cell_starts_.data(); }

  [[nodiscard]] GridView view() const { return {levels_, cell_starts_.data()}; }

  /// As a GridView's.
  template <class Visit>
  void for_each_near(const GridLevel& level, const Vec3& point, double reach, const Visit& visit) const {
    view().for_each_near(level, point, reach, visit);
  }
  template <class Visit>
  void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    view().for_each_near(point, reach, visit);
  }

 private:
  std::vector<GridLevel> levels_;
  std::vector<std::uint32_t> cell_starts_, order_, places_;
};

}  // namespace trundle
