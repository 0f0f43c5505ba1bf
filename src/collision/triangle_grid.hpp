#pragma once

#include <vector>

#include "collision/mesh_view.hpp"

namespace trundle {

/// For each cell of a grid over a mesh, the triangles that come near it. Most grains are far from all of
/// them, which one look here tells, where the mesh's tree would take a search from its root.
class TriangleGrid {
 public:
  /// For spheres of up to `reach`. The mesh must outlive it.
  TriangleGrid(const MeshView& mesh, double reach, std::size_t most_cells);

  /// Calls `visit(triangle)` for all that come within `reach` of `point`, and maybe more, by ascending index.
  template <class Visit>
  void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    if (reach > reach_) return mesh_->for_each_near(point, reach, visit);
    if (!bounds_.holds(point)) return;
    const Vec3 place = per_metre_ * (point - bounds_.low);
    const auto along = [&](std::size_t axis) { return static_cast<std::uint32_t>(place[axis]); };
    const Cell cell = cells_[(along(0) * counts_[1] + along(1)) * counts_[2] + along(2)];
    if (cell.count == 0) return;
    if (cell.count > kMostInCell) return mesh_->for_each_near(point, reach, visit);
    const MeshView::Probe probe = mesh_->probe(point, reach);
    for (const std::uint32_t triangle : std::span(triangles_).subspan(cell.first, cell.count)) {
      if (mesh_->may_touch(triangle, probe)) visit(triangle);
    }
  }

 private:
  static constexpr std::uint32_t kMostInCell = 32;  // Among more, the tree is quicker.

  struct Cell {
    std::uint32_t first, count;
  };

  void list_triangles(const Vec3& middle, double reach);

  const MeshView* mesh_;
  double reach_, per_metre_ = 0;
  Bounds bounds_;
  std::array<std::uint32_t, 3> counts_{};
  std::vector<Cell> cells_;
  std::vector<std::uint32_t> triangles_;
};

}  // namespace trundle
