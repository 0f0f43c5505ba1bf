#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "collision/bounds.hpp"
#include "collision/nearest.hpp"
#include "core/math/quad.hpp"

namespace trundle {

using Triangle = std::array<Vec3, 3>;

/// The searches in a Mesh, wherever its arrays are kept.
struct MeshView {
  /// Nodes are stored parents first, so a search needs no stack: it goes on to the next, or jumps to `after`.
  struct Node {
    Bounds bounds;
    std::uint32_t after = 0;
    std::uint32_t first = 0, count = 0;  ///< A leaf's triangles.
  };

  /// The three planes that stand on a triangle's edges, and its own, for a mesh scaled to a size of 1 about
  /// the origin. They fill one cache line.
  struct alignas(64) Planes {
    std::array<float, 4> x, y, z, offset;
  };

  std::span<const Triangle> triangles;
  std::span<const Vec3> normals;
  std::span<const Planes> planes;
  std::span<const Node> nodes;
  Vec3 middle{};
  double scale = 1;

  // Testing each edge by itself, not by barycentric coordinates, stays accurate on slivers.
  [[nodiscard]] TRUNDLE_PORTABLE Nearest nearest(std::uint32_t triangle, const Vec3& point) const {
    const Triangle& t = triangles[triangle];
    const Vec3& normal = normals[triangle];
    const double height = dot(point - t[0], normal);
    const Vec3 facing = height < 0 ? -normal : normal;
    Vec3 on_edge{};
    double least = kInfinity;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 &from = t[i], &to = t[(i + 1) % 3];
      if (dot(cross(to - from, point - from), normal) >= 0) continue;
      const Vec3 candidate = nearest_on_segment(from, to, point);
      if (const double squared = length_squared(point - candidate); squared < least) {
        least = squared;
        on_edge = candidate;
      }
    }
    if (least == kInfinity) return {point - height * normal, facing, abs(height)};
    const double distance = sqrt(least);
    return {on_edge, distance > 0 ? (point - on_edge) / distance : facing, distance};
  }

  /// Of what single precision tells of the scaled mesh.
  static constexpr double kRounding = 1e-6;

  /// A sphere, made ready for `may_touch`.
  struct Probe {
    Vector3<float> centre;
    float reach_squared;
  };

  [[nodiscard]] TRUNDLE_PORTABLE Probe probe(const Vec3& point, double reach) const {
    constexpr double kLongestReach = 1e9;
    if (!(scale * reach < kLongestReach)) return {{}, 1};  // Every plane passes within a half of the origin.
    return {vector_cast<float>(scale * (point - middle)),
            static_cast<float>(square(scale * reach * (1 + kRounding) + kRounding))};
  }

  /// Of a probe's centre, in the scaled mesh.
  struct Heights {
    float beyond_edges;  ///< Below 0 over the triangle itself.
    float above;

    /// At most the true one, but for rounding.
    [[nodiscard]] TRUNDLE_INLINE float distance_squared() const {
      // Against 0, `max` becomes a branch that is often missed.
      const float beside = 0.5F * (beyond_edges + abs(beyond_edges));
      return beside * beside + above * above;
    }
  };

  [[nodiscard]] TRUNDLE_INLINE Heights heights(std::uint32_t triangle, const Probe& probe) const {
    const auto& [x, y, z, offset] = planes[triangle];
    std::array<float, 4> above{};
    for (std::size_t k = 0; k < 4; ++k)
      above[k] = x[k] * probe.centre.x + y[k] * probe.centre.y + z[k] * probe.centre.z - offset[k];
    return {max(max(above[0], above[1]), above[2]), above[3]};
  }

  /// False only if the triangle is out of the probe's reach. It costs a tenth of `nearest`, and rules out
  /// nearly all the neighbours of the triangle that a sphere lies on.
  [[nodiscard]] TRUNDLE_INLINE bool may_touch(std::uint32_t triangle, const Probe& probe) const {
    return heights(triangle, probe).distance_squared() <= probe.reach_squared;
  }

  /// Calls `visit(triangle)` for those that come within `reach` of `point`.
  template <class Visit>
  TRUNDLE_PORTABLE void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    search(point, reach, [&](std::uint32_t triangle) {
      visit(triangle);
      return true;
    });
  }

  /// The same, for as long as `goes_on(triangle)`.
  template <class GoesOn>
  TRUNDLE_PORTABLE void search(const Vec3& point, double reach, const GoesOn& goes_on) const {
    const Probe sphere = probe(point, reach);
    for (std::size_t i = 0; i < nodes.size();) {
      const Node& node = nodes[i];
      if (length_squared(point - node.bounds.clamp(point)) > reach * reach) {
        i = node.after;
        continue;
      }
      for (std::uint32_t triangle = node.first; triangle < node.first + node.count; ++triangle) {
        if (may_touch(triangle, sphere) && nearest(triangle, point).distance <= reach && !goes_on(triangle))
          return;
      }
      ++i;
    }
  }

 private:
  TRUNDLE_PORTABLE static Vec3 nearest_on_segment(const Vec3& from, const Vec3& to, const Vec3& point) {
    const Vec3 edge = to - from;
    const double along = dot(point - from, edge), whole = dot(edge, edge);
    if (along <= 0) return from;
    return along >= whole ? to : from + (along / whole) * edge;
  }
};

}  // namespace trundle
