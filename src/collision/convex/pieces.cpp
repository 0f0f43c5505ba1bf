#include "collision/convex/pieces.hpp"

#include <algorithm>

#include "collision/convex/footing.hpp"

namespace trundle {
namespace {

// Near a seam, the least parting from each piece may be sideways, but is not less than the true depth by more
// than this factor.
constexpr double kSeamFactor = 4;
// Pieces are joined, or flush, to within this share of the body's contact radius.
constexpr double kSeamTolerance = 1e-5;
constexpr double kNearShare = 0.25;

Vec3 normal_toward(const Convex& triangle, const Convex& body) {
  const Vec3& normal = triangle.face_normals()[0];
  return dot(normal, body.centre() - triangle.centre()) < 0 ? -normal : normal;
}

bool are_in_one_plane(const Convex& a, const Convex& b, double tolerance) {
  return a.kind() == Convex::Kind::kTriangle && b.kind() == Convex::Kind::kTriangle &&
         std::ranges::all_of(b.corners(), [&](const Vec3& corner) {
           return abs(dot(corner - a.centre(), a.face_normals()[0])) <= tolerance;
         });
}

}  // namespace

void share_weights(Manifold& points, std::size_t first_new, double radius) {
  if (first_new == 0 || first_new == points.size()) return;
  for (ContactPoint& added : std::span(points).subspan(first_new)) {
    for (ContactPoint& earlier : std::span(points).first(first_new)) {
      const double apart = length(added.point - earlier.point) / (kNearShare * radius);
      if (apart >= 1 || dot(added.normal, earlier.normal) < 0.9) continue;
      const bool is_deeper = added.depth > earlier.depth;
      double& weight = (is_deeper ? earlier : added).weight;
      weight = max(0.0, weight - (1 - apart) * (is_deeper ? added : earlier).weight);
    }
  }
  std::erase_if(points, [](const ContactPoint& point) { return point.weight < kLeastWeight; });
}

// If the body has its whole footing on pieces that are flush with this one, they are a plane to it.
void Pieces::stand_on_plane_of(const Piece& piece, const Convex& body, Manifold& points) {
  const Polygon face =
      piece.shape.facing(piece.shape.kind() == Convex::Kind::kTriangle ? normal_toward(piece.shape, body)
                                                                       : piece.penetration->normal);
  if (face.is_line() || depth_along(body, piece.shape, face.normal) > kSeamFactor * piece.penetration->depth)
    return;
  const double tolerance = kSeamTolerance * radius_, level = dot(face.corners()[0], face.normal);
  const auto is_below = [&](const Piece& other) { return other.shape.top(face.normal) <= level + tolerance; };
  const std::size_t first = points.size();
  add_footing_on_plane(body, face.corners()[0], face.normal, points);
  for (ContactPoint& point : std::span(points).subspan(first)) {
    const auto carrier = std::ranges::find_if(pieces_, [&](const Piece& other) {
      return is_below(other) && other.shape.nearest(point.point).distance <= tolerance;
    });
    if (carrier == pieces_.end()) {
      points.resize(first);
      return;
    }
    point.face = carrier->face;
  }
  for (Piece& other : pieces_) other.is_done = other.is_done || is_below(other);
  share_weights(points, first, radius_);
}

// Beyond a real edge, on the side to which the normal leans, nothing stands above the plane of the contact.
bool Pieces::is_at_seam(const Piece& piece, const ContactPoint& point) const {
  const Vec3 lean = tangential(point.normal, piece.shape.face_normals()[0]);
  if (length_squared(lean) < 1e-20) return false;
  const Vec3 stride = (0.01 * radius_) * normalized(lean);
  return std::ranges::any_of(pieces_, [&](const Piece& other) {
    return &other != &piece &&
           other.shape.nearest(point.point).distance <= kSeamTolerance * radius_ + point.depth &&
           dot(other.shape.nearest(point.point + stride).point - point.point, point.normal) >
               0.1 * dot(stride, lean);
  });
}

// Where a triangle's edge is only a seam, it presses as the deepest piece does if that is in its plane, and
// otherwise with its face.
void Pieces::build_manifold(const Convex& body, Piece& piece, const Piece& leader, double deepest,
                            ManifoldBuilder& builder) const {
  builder.clear();
  builder.add(body, piece.shape, *piece.penetration);
  if (piece.shape.kind() != Convex::Kind::kTriangle || builder.deepest() == nullptr ||
      !is_at_seam(piece, *builder.deepest()))
    return;
  const bool follows =
      &piece != &leader && are_in_one_plane(leader.shape, piece.shape, kSeamTolerance * radius_);
  const Vec3 normal = follows ? leader.penetration->normal : normal_toward(piece.shape, body);
  piece.penetration = {normal, depth_along(body, piece.shape, normal), false};
  builder.clear();
  builder.add(body, piece.shape, *piece.penetration);
  if (builder.deepest() != nullptr && builder.deepest()->depth > kSeamFactor * deepest) builder.clear();
}

void Pieces::build_manifolds(const Convex& body) {
  builders_.resize(std::max(builders_.size(), pieces_.size()));
  const auto depth_of = [](const Piece& piece) { return piece.is_done ? 0 : piece.penetration->depth; };
  const auto leader = std::ranges::max_element(pieces_, {}, depth_of);
  const double deepest = depth_of(*leader);
  if (deepest == 0) return;
  build_manifold(body, *leader, *leader, deepest, builders_[leader - pieces_.begin()]);
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if (!pieces_[i].is_done && &pieces_[i] != &*leader)
      build_manifold(body, pieces_[i], *leader, deepest, builders_[i]);
  }
}

void Pieces::touch(const Convex& body, double radius, Manifold& points) {
  if (pieces_.empty()) return;
  radius_ = radius;
  for (Piece& piece : pieces_) {
    if (piece.is_done) continue;
    piece.penetration = least_penetration(body, piece.shape);
    piece.is_done = !piece.penetration;
    if (piece.penetration) stand_on_plane_of(piece, body, points);
  }
  build_manifolds(body);
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Piece& piece = pieces_[i];
    if (piece.is_done) continue;
    for (std::size_t j = i + 1; j < pieces_.size(); ++j) {
      Piece& other = pieces_[j];
      if (other.is_done || dot(piece.penetration->normal, other.penetration->normal) < 0.999 ||
          !are_in_one_plane(piece.shape, other.shape, kSeamTolerance * radius))
        continue;
      builders_[i].add(builders_[j]);
      other.is_done = true;
    }
    const std::size_t first = points.size();
    builders_[i].finish(points);
    for (ContactPoint& point : std::span(points).subspan(first)) point.face = piece.face;
    share_weights(points, first, radius);
  }
}

}  // namespace trundle
