// What one contact does to a surface, on the CPU or a GPU.
#pragma once

#include "contact/surface_force.hpp"
#include "laws/wear.hpp"
#include "state/load_book.hpp"

namespace trundle {

TRUNDLE_INLINE SurfaceSum sum_of(const SurfaceBody& surface, const Vec3& centre,
                                 const SurfaceContact& contact) {
  return {wrench_on(surface, centre, contact), power_of(surface, centre, contact).work};
}

/// `relative` is as `relative_motion` gives it. What a friction spring gives while it holds is no sliding.
TRUNDLE_INLINE TriangleSum triangle_sum_of(const SurfaceContact& contact, const Motion& relative) {
  const double shearing = length(tangential(contact.force.lossy, contact.normal));
  if (!contact.is_rigid && shearing < 0.99 * contact.limits.sliding) return {contact.force.normal, shearing};
  const Vec3 slip = tangential(relative.velocity + cross(relative.spin, contact.lever()), contact.normal);
  return {contact.force.normal, shearing, laws::rubbing(contact.force.normal, length(slip))};
}

/// The triangle of a mesh surface on which `point` lies, if it is among the faces that are listed.
TRUNDLE_INLINE std::uint32_t triangle_under(const MeshView& mesh, const SurfacePlace& place,
                                            const Vec3& point, std::span<const Face> faces) {
  if (faces.size() == 1 && faces[0].surface == place.surface) return faces[0].index;
  const MeshView::Probe probe = mesh.probe(point, 1e-3 * place.radius);
  std::uint32_t best = Spot::kUnknown;
  for (const Face& face : faces) {
    if (face.surface != place.surface || !mesh.may_touch(face.index, probe)) continue;
    if (best != Spot::kUnknown) {
      const double gain = mesh.nearest(best, point).distance - mesh.nearest(face.index, point).distance;
      if (gain < 0 || (gain == 0 && best < face.index)) continue;
    }
    best = face.index;
  }
  return best;
}

/// `mesh` is null unless the surface is one, and `faces` are those near the sphere or body at `centre`.
TRUNDLE_INLINE Spot spot_of(const SurfaceContact& contact, const Vec3& centre, const Motion& relative,
                            const Pose& pose, const MeshView* mesh, std::span<const Face> faces) {
  const Vec3 point = pose.to_local(centre + contact.shift + contact.offset -
                                   (contact.radius - contact.depth) * contact.normal);
  return {contact.surface, mesh != nullptr ? triangle_under(*mesh, contact, point, faces) : Spot::kUnknown,
          point, triangle_sum_of(contact, relative)};
}

}  // namespace trundle
