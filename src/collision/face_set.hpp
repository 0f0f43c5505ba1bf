// Spheres against the faces of placed surfaces, on the CPU or a GPU.
#pragma once

#include <span>

#include "collision/manifold.hpp"
#include "collision/pose.hpp"
#include "collision/shape.hpp"

namespace trundle {

/// One face of one copy of a surface.
struct Face {
  std::uint32_t surface;
  std::uint32_t index;
  Vec3 shift;  ///< Whole periods that take the sphere to the surface.
};

/// Some faces, and the surfaces that they belong to, wherever those are kept. The faces of one copy of one
/// surface stand together. A Placed has a `pose`.
template <class AnyShape, class Placed>
struct FaceSet {
  std::span<const Face> faces;
  const AnyShape* shapes;
  const Placed* placed;

  /// The place on one face that is nearest to a sphere. The depth is below 0 if there is a gap.
  [[nodiscard]] TRUNDLE_PORTABLE ContactPoint nearest(std::uint32_t k, const Vec3& centre,
                                                      double radius) const {
    const Face& face = faces[k];
    const Vec3 local = placed[face.surface].pose.to_local(centre + face.shift);
    return in_world(k, nearest_on(shapes[face.surface], face.index, local), radius);
  }

  [[nodiscard]] TRUNDLE_INLINE ContactPoint in_world(std::uint32_t k, const Nearest& local,
                                                     double radius) const {
    const Pose& pose = placed[faces[k].surface].pose;
    return {pose.to_world(local.point) - faces[k].shift,
            pose.direction_to_world(local.normal),
            radius - local.distance,
            1,
            radius,
            0,
            k,
            {}};
  }
};

/// Calls `visit(face)` for those of one surface that come within `reach` of `centre`.
template <class AnyShape, class Placed, class Visit>
TRUNDLE_PORTABLE void for_each_face_near(std::uint32_t surface, const AnyShape& shape, const Placed& placed,
                                         const Vec3& centre, double reach, const Visit& visit) {
  if (!placed.exists) return;
  placed.images.for_each_near(centre, reach, [&](const Vec3& shift) {
    for_each_face_near(shape, placed.pose.to_local(centre + shift), placed.always_near ? kInfinity : reach,
                       [&](std::uint32_t face) { visit(Face{surface, face, shift}); });
  });
}

namespace seams {

TRUNDLE_PORTABLE inline void put_deepest_first(std::span<ContactPoint> points) {
  for (std::size_t k = 1; k < points.size(); ++k) {
    if (!(points[k - 1].depth < points[k].depth)) continue;
    const ContactPoint point = points[k];
    std::size_t at = k;
    for (; at > 0 && points[at - 1].depth < point.depth; --at) points[at] = points[at - 1];
    points[at] = point;
  }
}

// Near the tip of a cone, a sphere touches a whole ring of facets. Each would count only as deep as it stands
// above the next, which gives it a dashpot but no stiffness. A few that are well apart stand for the ring
// instead, at their full depths.
template <class Faces>
TRUNDLE_PORTABLE std::size_t thin_out(const Faces& set, const Vec3& centre, double radius,
                                      std::span<ContactPoint> points) {
  constexpr double kNearestCosine = 0.94;  // Of 20 degrees.
  std::size_t kept = 1;
  for (const ContactPoint& point : points.subspan(1)) {
    bool is_apart = true;
    for (const ContactPoint& other : points.first(kept))
      is_apart = is_apart && dot(other.normal, point.normal) < kNearestCosine;
    if (is_apart) points[kept++] = set.nearest(point.face, centre, radius);
  }
  return kept;
}

// Deepest first, a point counts only as deep as it stands above the tangent planes of those already
// taken. So a flush neighbour counts nothing, and the far side of a shallow crease comes in gradually. A
// point that lies on a deeper face is just that face's edge. Returns how many count; they come first.
template <class Faces>
[[gnu::noinline]] TRUNDLE_PORTABLE std::size_t merge(const Faces& set, const Vec3& centre, double radius,
                                                     std::span<ContactPoint> points) {
  put_deepest_first(points);
  const double negligible = 1e-3 * points[0].depth + 1e-12 * radius;
  for (std::size_t k = 1; k < points.size(); ++k) {
    ContactPoint& own = points[k];
    double height = kInfinity;
    for (const ContactPoint& deeper : points.first(k)) {
      if (deeper.depth > 0) height = min(height, dot(own.point - deeper.point, deeper.normal));
    }
    bool dropped = height <= negligible;
    for (std::size_t deeper = 0; deeper < k && !dropped; ++deeper)
      dropped =
          points[deeper].depth == 0 && set.nearest(points[deeper].face, own.point, 1e-5 * radius).depth >= 0;
    own.depth = dropped ? 0 : min(own.depth, height);
  }
  std::size_t kept = 1;
  for (const ContactPoint& point : points.subspan(1)) {
    if (point.depth != 0) points[kept++] = point;
  }
  constexpr std::size_t kMostInCorner = 6;
  return kept > kMostInCorner ? thin_out(set, centre, radius, points.first(kept)) : kept;
}

}  // namespace seams

/// Fills the empty list `manifold` with a sphere's contacts; it may grow as long as the list of faces on the
/// way. Faces that continue one another give one contact, and a real corner one for each side.
template <class AnyShape, class Placed, class List>
TRUNDLE_INLINE void collide(const Vec3& centre, double radius, const FaceSet<AnyShape, Placed>& set,
                            List& manifold) {
  const auto count = static_cast<std::uint32_t>(set.faces.size());
  for (std::uint32_t k = 0; k < count;) {
    const Face& first = set.faces[k];
    const AnyShape& shape = set.shapes[first.surface];
    const Vec3 local = set.placed[first.surface].pose.to_local(centre + first.shift);
    const MeshView* mesh = mesh_of(shape);
    const MeshView::Probe probe = mesh != nullptr ? mesh->probe(local, radius) : MeshView::Probe{};
    const auto is_alike = [&](std::uint32_t next) {
      return next < count && set.faces[next].surface == first.surface && set.faces[next].shift == first.shift;
    };
    do {
      const std::uint32_t face = set.faces[k].index;
      if (mesh != nullptr && !mesh->may_touch(face, probe)) continue;
      const Nearest nearest = mesh != nullptr ? mesh->nearest(face, local) : nearest_on(shape, face, local);
      if (nearest.distance < radius) manifold.push_back(set.in_world(k, nearest, radius));
    } while (is_alike(++k));
  }
  if (manifold.size() < 2) return;
  for (const std::size_t kept = seams::merge(set, centre, radius, {&manifold[0], manifold.size()});
       manifold.size() > kept;)
    manifold.pop_back();
}

}  // namespace trundle
