#pragma once

#include "solvers/steps/placement.hpp"

namespace trundle {

/// Finds where spheres touch a scene's surfaces, wherever those are kept.
template <class AnyShape>
struct SurfacesView {
  std::span<const SurfaceBody> placements;
  const AnyShape* shapes;

  /// Calls `visit(face)` for those within `reach` of `centre`. The faces of one copy of one surface come
  /// together.
  template <class Visit>
  TRUNDLE_PORTABLE void for_each_face(const Vec3& centre, double reach, const Visit& visit) const {
    for (std::uint32_t index = 0; index < placements.size(); ++index) {
      const SurfaceBody& placed = placements[index];
      if (!placed.exists) continue;
      placed.images.for_each_near(centre, reach, [&](const Vec3& shift) {
        for_each_face_near(shapes[index], placed.pose.to_local(centre + shift),
                           placed.always_near ? kInfinity : reach, [&](std::uint32_t face) {
                             visit(Face{index, face, shift});
                           });
      });
    }
  }

  /// Fills the empty list `touches`, which may grow as long as `faces` on the way. Faces that continue one
  /// another give one contact, and a real corner one for each side.
  template <class List>
  TRUNDLE_PORTABLE void find_touches(const Vec3& centre, double radius, std::span<const Face> faces,
                                     List& touches) const {
    for (const Face *face = faces.data(), *end = face + faces.size(); face != end;) {
      const Face& first = *face;
      const AnyShape& shape = shapes[first.surface];
      const Pose& pose = placements[first.surface].pose;
      const Vec3 local = pose.to_local(centre + first.shift);
      const MeshView* mesh = mesh_of(shape);
      const MeshView::Probe probe = mesh != nullptr ? mesh->probe(local, radius) : MeshView::Probe{};
      do {
        if (mesh != nullptr && !mesh->may_touch(face->index, probe)) continue;
        const Nearest nearest = nearest_on(shape, face->index, local);
        if (nearest.distance >= radius) continue;
        touches.push_back({face, pose.to_world(nearest.point) - first.shift,
                           pose.direction_to_world(nearest.normal), radius - nearest.distance, radius});
      } while (++face != end && face->surface == first.surface && face->shift == first.shift);
    }
    if (touches.size() < 2) return;
    for (const std::size_t kept = merge_seams(radius, {&touches[0], touches.size()}); touches.size() > kept;)
      touches.pop_back();
  }

 private:
  [[nodiscard]] TRUNDLE_PORTABLE bool lies_on(const Face& face, const Vec3& point, double tolerance) const {
    const Vec3 local = placements[face.surface].pose.to_local(point + face.shift);
    return nearest_on(shapes[face.surface], face.index, local).distance <= tolerance;
  }

  TRUNDLE_PORTABLE static void put_deepest_first(std::span<SurfaceTouch> touches) {
    for (std::size_t k = 1; k < touches.size(); ++k) {
      const SurfaceTouch touch = touches[k];
      std::size_t at = k;
      for (; at > 0 && touches[at - 1].depth < touch.depth; --at) touches[at] = touches[at - 1];
      touches[at] = touch;
    }
  }

  // Deepest first, a touch counts only as deep as its point stands above the tangent planes of those already
  // taken. So a flush neighbour counts nothing, and the far side of a shallow crease comes in gradually. A
  // point that lies on a deeper face is just that face's edge. Returns how many count; they come first.
  [[nodiscard, gnu::noinline]] TRUNDLE_PORTABLE std::size_t merge_seams(
      double radius, std::span<SurfaceTouch> touches) const {
    put_deepest_first(touches);
    const double negligible = 1e-3 * touches[0].depth + 1e-12 * radius;
    for (std::size_t k = 1; k < touches.size(); ++k) {
      SurfaceTouch& touch = touches[k];
      double height = kInfinity;
      for (const SurfaceTouch& deeper : touches.first(k)) {
        if (deeper.depth > 0) height = min(height, dot(touch.point - deeper.point, deeper.normal));
      }
      bool dropped = height <= negligible;
      for (std::size_t deeper = 0; deeper < k && !dropped; ++deeper)
        dropped = touches[deeper].depth == 0 && lies_on(*touches[deeper].face, touch.point, 1e-5 * radius);
      touch.depth = dropped ? 0 : min(touch.depth, height);
    }
    std::size_t kept = 0;
    for (const SurfaceTouch& touch : touches) {
      if (touch.depth != 0) touches[kept++] = touch;
    }
    return kept;
  }
};

}  // namespace trundle
