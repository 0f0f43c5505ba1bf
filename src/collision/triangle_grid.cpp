#include "collision/triangle_grid.hpp"

#include <cmath>

namespace trundle {

TriangleGrid::TriangleGrid(const MeshView& mesh, double reach, std::size_t most_cells)
    : mesh_(&mesh), reach_(reach) {
  if (mesh.nodes.empty()) return;
  const Vec3 margin{reach, reach, reach};
  bounds_ = {mesh.nodes[0].bounds.low - margin, mesh.nodes[0].bounds.high + margin};
  double width = 0.5 * reach;
  const auto count_along = [&](std::size_t axis) {
    return std::floor((1 / width) * bounds_.size()[axis]) + 1;
  };
  while (count_along(0) * count_along(1) * count_along(2) > static_cast<double>(most_cells)) width *= 1.1;
  per_metre_ = 1 / width;
  for (std::size_t axis = 0; axis < 3; ++axis) counts_[axis] = static_cast<std::uint32_t>(count_along(axis));
  const double to_corner = 0.867 * width;
  for (std::uint32_t i = 0; i < counts_[0]; ++i) {
    for (std::uint32_t j = 0; j < counts_[1]; ++j) {
      for (std::uint32_t k = 0; k < counts_[2]; ++k)
        list_triangles(bounds_.low + width * Vec3{i + 0.5, j + 0.5, k + 0.5}, reach + to_corner);
    }
  }
}

void TriangleGrid::list_triangles(const Vec3& middle, double reach) {
  Cell cell{static_cast<std::uint32_t>(triangles_.size()), 0};
  mesh_->search(middle, reach, [&](std::uint32_t triangle) {
    triangles_.push_back(triangle);
    return ++cell.count <= kMostInCell;
  });
  if (cell.count > kMostInCell) triangles_.resize(cell.first);
  cells_.push_back(cell);
}

}  // namespace trundle
