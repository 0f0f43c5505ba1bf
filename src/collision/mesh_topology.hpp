#pragma once

#include <span>
#include <vector>

#include "collision/mesh.hpp"

namespace trundle {

/// How a mesh's triangles are joined, which way they face, and where it can touch another mesh: at its
/// ridges, the edges that stand out, and at its tips, the ends of those.
struct MeshTopology {
  explicit MeshTopology(const Mesh& mesh);

  static constexpr std::uint32_t kNone = ~0U;

  /// A triangle. Its side i runs from corner i to the next.
  struct Facet {
    std::array<std::uint32_t, 3> corners{};
    std::array<std::uint32_t, 3> beyond{kNone, kNone, kNone};  ///< The far corner of each side's neighbour.
    std::int8_t facing = 0;  ///< 1 if its normal points out of the solid, -1 if in, and 0 in an open mesh.
    bool is_spare = false;   ///< It repeats another, or is a mere hair.
    std::uint8_t tips = 0, ridges = 0;  ///< A bit for each corner and side. One facet alone lists each.
  };

  [[nodiscard]] std::span<const std::uint32_t> neighbours_of(std::uint32_t vertex) const {
    return {neighbours.data() + first_neighbour[vertex], neighbours.data() + first_neighbour[vertex + 1]};
  }
  /// Of length 1 and square to a facet's side: into the facet, and into its neighbour or else the same.
  [[nodiscard]] std::array<Vec3, 2> wings(const Facet& facet, std::size_t side) const;
  /// Out of the solid at a facet's side; 0 in an open mesh.
  [[nodiscard]] Vec3 outward_at(const Facet& facet, std::size_t side) const;

  std::vector<Vec3> vertices;  ///< Corners that differ only by rounding are one.
  std::vector<Vec3> outward;   ///< At each vertex that is a tip.
  std::vector<std::uint32_t> first_neighbour, neighbours;
  std::vector<Facet> facets;  ///< One for each of the mesh's triangles.
  bool is_closed = false;
};

}  // namespace trundle
