#pragma once

#include <algorithm>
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

  /// A sphere, made ready for `may_touch`.
  struct Probe {
    Vector3<float> centre;
    float reach_squared;
  };
  [[nodiscard]] Probe probe(const Vec3& point, double reach) const;

  /// False only if the triangle is out of the probe's reach. It costs a tenth of `nearest`, and rules out
  /// nearly all the neighbours of the triangle that a sphere lies on.
  [[nodiscard]] bool may_touch(std::uint32_t triangle, const Probe& probe) const {
    const auto& [x, y, z, offset] = planes_[triangle];
    std::array<float, 4> above{};
    for (std::size_t k = 0; k < 4; ++k)
      above[k] = x[k] * probe.centre.x + y[k] * probe.centre.y + z[k] * probe.centre.z - offset[k];
    const float beside = std::max(std::max(above[0], above[1]), std::max(above[2], 0.0F));
    return beside * beside + above[3] * above[3] <= probe.reach_squared;
  }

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

  // The three planes that stand on a triangle's edges, and its own, for a mesh scaled to a size of 1 about
  // the origin. They fill one cache line.
  struct alignas(64) Planes {
    std::array<float, 4> x, y, z, offset;
  };

  void build(std::uint32_t first, std::uint32_t count);
  [[nodiscard]] Planes planes_of(const Triangle& triangle, const Vec3& normal) const;

  std::vector<Triangle> triangles_;
  std::vector<Vec3> normals_;
  std::vector<Planes> planes_;
  std::vector<Node> nodes_;
  Vec3 middle_{};
  double scale_ = 1;
};

}  // namespace trundle
