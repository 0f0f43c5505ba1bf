#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/bounds.hpp"
#include "geometry/nearest.hpp"

namespace trundle {

using Triangle = std::array<Vec3, 3>;

/// Two-sided triangles in a tree of bounding boxes. They need not be joined, or face one way.
class Mesh {
 public:
  /// Triangles with no area are left out.
  explicit Mesh(std::vector<Triangle> triangles);

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] Bounds bounds() const { return nodes_.empty() ? Bounds{} : nodes_[0].bounds; }

  [[nodiscard]] Nearest nearest(std::uint32_t triangle, const Vec3& point) const;

  /// Appends the triangles that come within `reach` of `point`.
  void find_near(const Vec3& point, double reach, std::vector<std::uint32_t>& found) const;

  /// Unclear if a line through the point meets the mesh an odd number of times, as through a hole.
  enum class Side { kInside, kOutside, kUnclear };
  [[nodiscard]] Side side_of(const Vec3& point) const;

 private:
  // Nodes are stored parents first, so a search needs no stack: it goes on to the next, or jumps to `after`.
  struct Node {
    Bounds bounds;
    std::uint32_t after = 0;
    std::uint32_t first = 0, count = 0;  // A leaf's triangles.
  };

  void build(std::uint32_t first, std::uint32_t count);

  std::vector<Triangle> triangles_;
  std::vector<Vec3> normals_;
  std::vector<Node> nodes_;
};

}  // namespace trundle
