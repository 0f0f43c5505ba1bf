#include "collision/mesh_topology.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "collision/closed_part.hpp"

namespace trundle {
namespace {

using Facet = MeshTopology::Facet;

// Corners are sorted along a slanting line, on which each need only be compared with the last few.
void weld(const Mesh& mesh, MeshTopology& topology) {
  const Vec3 slant = normalized(Vec3{0.4310942, 0.3376387, 0.8155217});
  const double nearness = 3e-7 * length(mesh.bounds().size());
  const auto place = [&](std::uint32_t corner) { return mesh.triangles()[corner / 3][corner % 3]; };
  std::vector<std::pair<double, std::uint32_t>> order;
  order.reserve(3 * mesh.triangles().size());
  for (std::uint32_t corner = 0; corner < 3 * mesh.triangles().size(); ++corner)
    order.emplace_back(dot(place(corner), slant), corner);
  std::ranges::sort(order);
  std::vector<Vec3>& vertices = topology.vertices;
  for (const auto& [along, corner] : order) {
    std::size_t found = vertices.size();
    for (std::size_t k = found; k > 0 && dot(vertices[k - 1], slant) >= along - nearness; --k) {
      if (length_squared(vertices[k - 1] - place(corner)) <= square(nearness)) found = k - 1;
    }
    if (found == vertices.size()) vertices.push_back(place(corner));
    topology.facets[corner / 3].corners[corner % 3] = static_cast<std::uint32_t>(found);
  }
}

void mark_spares(std::vector<Facet>& facets, bool either_way) {
  std::vector<std::array<std::uint32_t, 4>> keys;
  for (std::uint32_t k = 0; k < facets.size(); ++k) {
    auto corners = facets[k].corners;
    std::ranges::rotate(corners, std::ranges::min_element(corners));
    if (either_way) std::ranges::sort(corners);
    const auto [a, b, c] = corners;
    facets[k].is_spare = a == b || b == c || c == a;
    keys.push_back({a, b, c, k});
  }
  std::ranges::sort(keys);
  for (std::size_t k = 1; k < keys.size(); ++k) {
    if (std::equal(keys[k].begin(), keys[k].begin() + 3, keys[k - 1].begin()))
      facets[keys[k][3]].is_spare = true;
  }
}

struct FacetSide {
  std::pair<std::uint32_t, std::uint32_t> ends;  // The lower first.
  std::uint32_t facet, side;

  auto operator<=>(const FacetSide&) const = default;
};

// Calls `visit(sides)` for each edge, with the sides of facets that lie on it.
template <class Visit>
void for_each_edge(const std::vector<Facet>& facets, const Visit& visit) {
  std::vector<FacetSide> sides;
  for (std::uint32_t k = 0; k < facets.size(); ++k) {
    for (std::uint32_t side = 0; side < 3 && !facets[k].is_spare; ++side)
      sides.push_back({std::minmax(facets[k].corners[side], facets[k].corners[(side + 1) % 3]), k, side});
  }
  std::ranges::sort(sides);
  for (std::size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && sides[end].ends == sides[first].ends) ++end;
    visit(std::span<const FacetSide>(sides).subspan(first, end - first));
  }
}

// The facets of each connected shell; none unless every edge is run as often one way as the other.
std::vector<std::vector<std::uint32_t>> evenly_wound_shells(const std::vector<Facet>& facets) {
  std::vector<std::uint32_t> parents(facets.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::uint32_t k) {
    while (parents[k] != k) k = parents[k] = parents[parents[k]];
    return k;
  };
  bool is_even = true;
  for_each_edge(facets, [&](std::span<const FacetSide> sides) {
    int balance = 0;
    for (const auto& [ends, facet, side] : sides) {
      balance += facets[facet].corners[side] == ends.first ? 1 : -1;
      const std::uint32_t root = root_of(sides[0].facet);
      parents[root_of(facet)] = root;
    }
    is_even = is_even && balance == 0;
  });
  std::vector<std::vector<std::uint32_t>> shells(is_even ? facets.size() : 0);
  for (std::uint32_t k = 0; k < shells.size(); ++k) {
    if (!facets[k].is_spare) shells[root_of(k)].push_back(k);
  }
  std::erase_if(shells, [](const auto& shell) { return shell.empty(); });
  return shells;
}

// Just off a triangle's middle, along its normal times `sign`.
Mesh::Side side_beside(const Mesh& mesh, std::uint32_t triangle, double sign) {
  const auto& [a, b, c] = mesh.triangles()[triangle];
  return mesh.side_of((a + b + c) / 3.0 +
                      (1e-6 * sign * length(mesh.bounds().size())) * mesh.view().normals[triangle]);
}

// Each shell faces away from what it holds, unless it lies wholly within another and so lines a cavity.
bool orient_by_winding(const Mesh& mesh, std::vector<Facet>& facets) {
  constexpr std::size_t kSamples = 16;
  const auto shells = evenly_wound_shells(facets);
  for (const std::vector<std::uint32_t>& shell : shells) {
    const Vec3 origin = mesh.triangles()[shell[0]][0];
    double volume = 0, scale = 0;
    for (const std::uint32_t k : shell) {
      const auto& [a, b, c] = mesh.triangles()[k];
      volume += dot(a - origin, cross(b - a, c - a));
      scale += length(a - origin) * length(cross(b - a, c - a));
    }
    if (abs(volume) <= 1e-6 * scale) return false;
    bool is_cavity = shells.size() > 1;
    for (std::size_t k = 0; k < shell.size() && is_cavity; k += 1 + shell.size() / kSamples)
      is_cavity = side_beside(mesh, shell[k], volume > 0 ? -1 : 1) == Mesh::Side::kOutside;
    for (const std::uint32_t k : shell) facets[k].facing = (volume > 0) != is_cavity ? 1 : -1;
  }
  return !shells.empty();
}

bool orient(const Mesh& mesh, std::vector<Facet>& facets) {
  mark_spares(facets, false);
  if (orient_by_winding(mesh, facets)) return true;
  mark_spares(facets, true);
  const bool is_closed = is_nearly_closed(mesh);
  for (std::uint32_t k = 0; k < facets.size(); ++k)
    facets[k].facing = !is_closed ? 0 : side_beside(mesh, k, 1) == Mesh::Side::kInside ? -1 : 1;
  return is_closed;
}

bool stands_out(const MeshTopology& topology, const Facet& facet, std::size_t side) {
  constexpr double kLeastBend = 1e-6;
  const auto [own, other] = topology.wings(facet, side);
  const Vec3 along =
      normalized(topology.vertices[facet.corners[(side + 1) % 3]] - topology.vertices[facet.corners[side]]);
  const double rise = dot(cross(along, own), other);
  if (abs(rise) <= kLeastBend) return dot(own, other) > 0;
  return facet.facing * rise <= 0;
}

}  // namespace

MeshTopology::MeshTopology(const Mesh& mesh) : facets(mesh.triangles().size()) {
  weld(mesh, *this);
  is_closed = orient(mesh, facets);
  outward.assign(vertices.size(), {});
  std::vector<bool> is_tip(vertices.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> links;
  for_each_edge(facets, [&](std::span<const FacetSide> sides) {
    const auto [from, to] = sides[0].ends;
    links.insert(links.end(), {{from, to}, {to, from}});
    const bool is_shared = sides.size() == 2;
    for (std::size_t k = 0; k < 2 && is_shared; ++k)
      facets[sides[k].facet].beyond[sides[k].side] =
          facets[sides[1 - k].facet].corners[(sides[1 - k].side + 2) % 3];
    for (const FacetSide& own : is_shared ? sides.first(1) : sides) {
      Facet& facet = facets[own.facet];
      if (!stands_out(*this, facet, own.side)) continue;
      facet.ridges |= 1U << own.side;
      for (const std::uint32_t end : {from, to}) {
        outward[end] += outward_at(facet, own.side);
        if (!is_tip[end])
          facet.tips |= 1U << (facet.corners[own.side] == end ? own.side : (own.side + 1) % 3);
        is_tip[end] = true;
      }
    }
  });
  std::ranges::sort(links);
  first_neighbour.assign(vertices.size() + 1, 0);
  for (const auto& [from, to] : links) {
    ++first_neighbour[from + 1];
    neighbours.push_back(to);
  }
  std::partial_sum(first_neighbour.begin(), first_neighbour.end(), first_neighbour.begin());
}

std::array<Vec3, 2> MeshTopology::wings(const Facet& facet, std::size_t side) const {
  const Vec3& from = vertices[facet.corners[side]];
  const Vec3 along = normalized(vertices[facet.corners[(side + 1) % 3]] - from);
  const auto wing = [&](std::uint32_t vertex) {
    const Vec3 across = tangential(vertices[vertex] - from, along);
    return across == Vec3{} ? across : normalized(across);
  };
  const Vec3 own = wing(facet.corners[(side + 2) % 3]);
  return {own, facet.beyond[side] == kNone ? own : wing(facet.beyond[side])};
}

Vec3 MeshTopology::outward_at(const Facet& facet, std::size_t side) const {
  if (!is_closed) return {};
  const auto [own, other] = wings(facet, side);
  const Vec3 along = static_cast<double>(facet.facing) *
                     normalized(vertices[facet.corners[(side + 1) % 3]] - vertices[facet.corners[side]]);
  return cross(along, own) - (facet.beyond[side] == kNone ? own : cross(along, other));
}

}  // namespace trundle
