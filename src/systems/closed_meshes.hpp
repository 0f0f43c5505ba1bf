// A mesh file does not say whether it is a solid or a container. The region that is to be filled does.
#pragma once

#include "collision/periodic_images.hpp"
#include "model/model.hpp"

namespace trundle {

/// Those that may reach into `region` from `time` on, by ascending surface.
std::vector<ClosedMesh> find_closed_meshes(const Model& model, const Region& region, double time);

/// Of a mesh that stands at `pose`, or of the nearest of its periodic copies.
inline Mesh::Side side_of(const Mesh& mesh, const Pose& pose, const PeriodicImages& images,
                          const Vec3& point) {
  const Vec3 local = pose.to_local(point + images.nearest_shift(point));
  return mesh.bounds().holds(local) ? mesh.side_of(local) : Mesh::Side::kOutside;
}

}  // namespace trundle
