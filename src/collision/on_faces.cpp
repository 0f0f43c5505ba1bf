#include "collision/on_faces.hpp"

#include <algorithm>

#include "collision/convex/near_points.hpp"

namespace trundle {
namespace {

// A triangle or a solid near a body.
struct NearPiece {
  Convex shape;
  std::uint32_t face;
  Penetration parting;
};

// If a piece carries the body's lowest point on a face, the pieces that stay below that face continue it.
// Their edges are seams, and must not stop the body.
void level_with(const NearPiece& carrier, const Convex& body, const Leeway& leeway, double flush,
                std::span<NearPiece> pieces) {
  const Vec3 up = carrier.parting.normal;
  const auto is_up = [&](const Vec3& normal) { return abs(dot(normal, up)) > 1 - 1e-12; };
  const double level = carrier.shape.top(up) + flush;
  const auto needs_it = [&](const NearPiece& piece) {
    return dot(piece.parting.normal, up) < 1 - 1e-12 && piece.shape.top(up) <= level;
  };
  if (std::ranges::none_of(carrier.shape.face_normals(), is_up) || std::ranges::none_of(pieces, needs_it))
    return;
  thread_local NearPoints own;
  own.clear();
  add_near_points(body, carrier.shape, carrier.parting, leeway, own);
  if (own.empty() || std::ranges::min(own, {}, &NearPoint::gap).gap > flush - carrier.parting.depth) return;
  for (NearPiece& piece : pieces) {
    if (needs_it(piece)) piece.parting = {up, depth_along(body, piece.shape, up), false};
  }
}

const NearPiece& deepest_of(std::span<const NearPiece> pieces) {
  return *std::ranges::max_element(pieces, {}, [](const NearPiece& piece) { return piece.parting.depth; });
}

// A body that has sunk in at a seam could leave each piece more easily sideways, but not all of them. So the
// pieces that it touches, up to the face of the deepest, part from it as one if that is not much deeper.
// Returns true if they do.
bool part_as_one(const Convex& body, double flush, std::span<NearPiece> pieces) {
  constexpr double kMostDeepening = 4;
  const auto touches = [&](const NearPiece& piece) { return piece.parting.depth > -flush; };
  if (std::ranges::count_if(pieces, touches) < 2) return false;
  const NearPiece leader = deepest_of(pieces);
  if (leader.parting.depth <= flush || leader.shape.is_curved()) return false;
  const Vec3 up = leader.shape.facing(leader.shape.nearest(body.centre()).normal).normal;
  const double level = leader.shape.top(up) + flush;
  const auto joins = [&](const NearPiece& piece) { return touches(piece) && piece.shape.top(up) <= level; };
  const auto depth_of_all = [&](const Vec3& normal) {
    double depth = 0;
    for (const NearPiece& piece : pieces) {
      if (joins(piece)) depth = max(depth, depth_along(body, piece.shape, normal));
    }
    return depth;
  };
  const Vec3 normal =
      depth_of_all(leader.parting.normal) < 0.98 * depth_of_all(up) ? leader.parting.normal : up;
  if (std::ranges::count_if(pieces, joins) < 2 ||
      depth_of_all(normal) > kMostDeepening * leader.parting.depth)
    return false;
  for (NearPiece& piece : pieces) {
    if (joins(piece)) piece.parting = {normal, depth_along(body, piece.shape, normal), false};
  }
  return true;
}

}  // namespace

// A point that does not stand above the tangent plane of a nearer one is a seam, or hidden.
void add_sphere_on_faces(const Vec3& centre, double radius, std::span<const StandingFace> faces,
                         double margin, NearPoints& points) {
  const std::size_t first = points.size();
  for (std::uint32_t k = 0; k < faces.size(); ++k) {
    const auto [foot, normal, distance] = faces[k].nearest(centre);
    if (distance < radius + margin) points.push_back({foot, normal, distance - radius, radius, 0, k});
  }
  std::ranges::sort(std::span(points).subspan(first), {},
                    [](const NearPoint& point) { return std::pair(point.gap, point.face); });
  std::size_t kept = first;
  for (const NearPoint& point : std::span(points).subspan(first)) {
    const auto hides = [&](const NearPoint& nearer) {
      return dot(point.point - nearer.point, nearer.normal) <= 0.1 * kSlackShare * radius;
    };
    if (std::ranges::none_of(std::span(points).subspan(first, kept - first), hides)) points[kept++] = point;
  }
  points.resize(kept);
  for (NearPoint& point : std::span(points).subspan(first)) point.point = centre - radius * point.normal;
}

void add_convex_on_faces(const Convex& body, double size, std::span<const StandingFace> faces, double margin,
                         NearPoints& points) {
  const Leeway leeway{margin, kSlackShare * size};
  const auto label_from = [&](std::size_t first, std::uint32_t face) {
    for (NearPoint& point : std::span(points).subspan(first)) {
      point.face = face;
      point.radius = body.rolling_radius(-point.normal);
    }
  };
  thread_local std::vector<NearPiece> pieces;
  pieces.clear();
  for (std::uint32_t k = 0; k < faces.size(); ++k) {
    if (Convex::describes(*faces[k].shape)) {
      const Convex shape(*faces[k].shape, faces[k].index, faces[k].pose);
      if (const auto parting = least_penetration(body, shape, leeway)) pieces.push_back({shape, k, *parting});
      continue;
    }
    const std::size_t first = points.size();
    add_lowest_points(body, faces[k], margin, points);
    label_from(first, k);
  }
  if (pieces.empty()) return;
  const NearPiece deepest = deepest_of(pieces);
  for (const NearPiece& piece : pieces) level_with(piece, body, leeway, kFlushShare * size, pieces);
  const auto add_piece = [&](const NearPiece& piece) {
    const std::size_t first = points.size();
    add_near_points(body, piece.shape, piece.parting, leeway, points);
    label_from(first, piece.face);
  };
  const std::size_t first = points.size();
  const bool are_one = part_as_one(body, kFlushShare * size, pieces);
  std::ranges::for_each(pieces, add_piece);
  const auto is_deep = [&](const NearPoint& point) { return point.gap < -0.9 * deepest.parting.depth; };
  if (are_one && std::ranges::none_of(std::span(points).subspan(first), is_deep)) add_piece(deepest);
}

}  // namespace trundle
