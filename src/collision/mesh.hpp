#pragma once

#include <memory>
#include <vector>

#include "collision/mesh_view.hpp"

namespace trundle {

struct MeshTopology;

/// Two-sided triangles in a tree of bounding boxes. They need not be joined, or face one way.
class Mesh {
 public:
  /// Triangles with no area are left out.
  explicit Mesh(std::vector<Triangle> triangles);
  Mesh(const Mesh&) = delete;
  Mesh& operator=(const Mesh&) = delete;
  ~Mesh();

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] Bounds bounds() const { return nodes_.empty() ? Bounds{} : nodes_[0].bounds; }

  [[nodiscard]] const MeshView& view() const { return view_; }

  [[nodiscard]] Nearest nearest(std::uint32_t triangle, const Vec3& point) const {
    return view_.nearest(triangle, point);
  }

  /// Appends the triangles that come within `reach` of `point`.
  void find_near(const Vec3& point, double reach, std::vector<std::uint32_t>& found) const;

  /// Unclear if a line through the point meets the mesh an odd number of times, as through a hole.
  enum class Side { kInside, kOutside, kUnclear };
  [[nodiscard]] Side side_of(const Vec3& point) const;

  /// These two are worked out when they are first asked for. The hull is given by its corners.
  [[nodiscard]] const MeshTopology& topology() const;
  [[nodiscard]] const std::vector<Vec3>& hull() const;

 private:
  struct Derived;
  using Node = MeshView::Node;
  using Planes = MeshView::Planes;

  void build(std::uint32_t first, std::uint32_t count);
  [[nodiscard]] Planes planes_of(const Triangle& triangle, const Vec3& normal) const;

  std::vector<Triangle> triangles_;
  std::vector<Vec3> normals_;
  std::vector<Planes> planes_;
  std::vector<Node> nodes_;
  MeshView view_;
  std::unique_ptr<Derived> derived_;
};

}  // namespace trundle
