#include "collision/closed_part.hpp"

#include <algorithm>

#include "collision/region.hpp"

namespace trundle {
namespace {

// Takes off each triangle that has an edge to itself, until none has.
std::vector<Triangle> without_sheets(const std::vector<Triangle>& triangles) {
  using Corner = std::array<double, 3>;
  using Edge = std::pair<Corner, Corner>;
  const auto edge_of = [&](std::size_t side) -> Edge {
    const Vec3 &a = triangles[side / 3][side % 3], &b = triangles[side / 3][(side + 1) % 3];
    return std::minmax(Corner{a.x, a.y, a.z}, Corner{b.x, b.y, b.z});
  };
  // Each edge is known by the place of its first side in sorted order.
  std::vector<std::size_t> sides(3 * triangles.size()), edge(sides.size()), users(sides.size());
  for (std::size_t k = 0; k < sides.size(); ++k) sides[k] = k;
  std::ranges::sort(sides, {}, edge_of);
  for (std::size_t k = 0, first = 0; k < sides.size(); ++k) {
    if (edge_of(sides[k]) != edge_of(sides[first])) first = k;
    ++users[edge[sides[k]] = first];
  }
  std::vector<std::size_t> free_edges;
  for (std::size_t k = 0; k < users.size(); ++k) {
    if (users[k] == 1) free_edges.push_back(k);
  }
  std::vector<bool> is_gone(triangles.size());
  while (!free_edges.empty()) {
    std::size_t k = free_edges.back();
    free_edges.pop_back();
    if (users[k] == 0) continue;
    while (is_gone[sides[k] / 3]) ++k;
    const std::size_t triangle = sides[k] / 3;
    is_gone[triangle] = true;
    for (const std::size_t own : std::span(edge).subspan(3 * triangle, 3)) {
      if (--users[own] == 1) free_edges.push_back(own);
    }
  }
  std::vector<Triangle> rest;
  for (std::size_t k = 0; k < triangles.size(); ++k) {
    if (!is_gone[k]) rest.push_back(triangles[k]);
  }
  return rest;
}

}  // namespace

bool is_nearly_closed(const Mesh& mesh) {
  constexpr int kSamples = 2048;
  int inside = 0, unclear = 0;
  for (int k = 1; k <= kSamples; ++k) {
    const Mesh::Side side = mesh.side_of(even_point(mesh.bounds(), k));
    inside += side == Mesh::Side::kInside ? 1 : 0;
    unclear += side == Mesh::Side::kUnclear ? 1 : 0;
  }
  return 100 * unclear < inside;
}

std::shared_ptr<const Mesh> closed_part(const std::shared_ptr<const Mesh>& mesh) {
  if (is_nearly_closed(*mesh)) return mesh;
  auto rest = std::make_shared<const Mesh>(without_sheets(mesh->triangles()));
  return !rest->triangles().empty() && is_nearly_closed(*rest) ? rest : nullptr;
}

}  // namespace trundle
