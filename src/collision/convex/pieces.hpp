#pragma once

#include "collision/convex/manifold_builder.hpp"

namespace trundle {

/// Keeps the points from `first_new` on from repeating earlier ones. Where two faces all but continue each
/// other, as at a shallow crease, points within a quarter of the contact `radius` share one weight.
void share_weights(Manifold& points, std::size_t first_new, double radius);

/// The triangles and solids near a box or a cylinder, which touch it as the one surface that they make up.
class Pieces {
 public:
  void clear() { pieces_.clear(); }
  /// `face` is handed on to the contact points.
  void add(const Convex& shape, std::uint32_t face) { pieces_.push_back({shape, face}); }

  /// Appends the points of contact. `radius` is the body's contact radius.
  void touch(const Convex& body, double radius, Manifold& points);

 private:
  struct Piece {
    Convex shape;
    std::uint32_t face;
    std::optional<Penetration> penetration;
    bool is_done = false;
  };

  void stand_on_plane_of(const Piece& piece, const Convex& body, Manifold& points);
  [[nodiscard]] bool is_at_seam(const Piece& piece, const ContactPoint& point) const;
  void build_manifold(const Convex& body, Piece& piece, const Piece& leader, double deepest,
                      ManifoldBuilder& builder) const;
  void build_manifolds(const Convex& body);

  std::vector<Piece> pieces_;
  std::vector<ManifoldBuilder> builders_;  // One for each piece.
  double radius_ = 0;
};

}  // namespace trundle
