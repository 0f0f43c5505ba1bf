#pragma once

#include "collision/bounds.hpp"
#include "collision/sphere_grid.hpp"

namespace trundle {

/// Calls `visit(i, j)`, with i below j, for each two points that are at most `reach` apart, in a repeatable
/// order.
template <class Visit>
void for_each_near_pair(std::span<const Vec3> points, double reach, const PeriodicCell& cell,
                        const Visit& visit) {
  if (reach == kInfinity) {
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      for (std::uint32_t j = i + 1; j < points.size(); ++j) visit(i, j);
    }
    return;
  }
  std::vector<Quad<double>> spheres;
  spheres.reserve(points.size());
  for (const Vec3& point : points) spheres.push_back({point, 0.5 * reach});
  SphereGrid grid;
  grid.build(spheres, 0, cell, Workers(1));
  for (const std::uint32_t i : grid.order()) {
    grid.for_each_near(points[i], 0.5 * reach, [&](std::uint32_t place) {
      const std::uint32_t j = grid.order()[place];
      if (i < j && length_squared(cell.shortest(points[i] - points[j])) <= reach * reach) visit(i, j);
    });
  }
}

}  // namespace trundle
