#include "systems/closed_meshes.hpp"

#include "collision/closed_part.hpp"
#include "collision/surface_tree.hpp"

namespace trundle {
namespace {

std::vector<Vec3> sample_region(const Region& region) {
  constexpr int kSamples = 2048;
  std::vector<Vec3> points;
  for (int k = 1; k <= kSamples; ++k) {
    if (const Vec3 point = even_point(region.bounds(), k); region.shape_holds(point, 0))
      points.push_back(point);
  }
  return points;
}

// As a rotor is in its casing.
bool is_in_a_container(const Model& model, const Surface& inner, double time) {
  const Bounds own = bounds_of(inner.shape, inner.motion.pose_at(time));
  return std::ranges::any_of(model.surfaces, [&](const Surface& outer) {
    const bool can_contain = mesh_of(outer.shape) != nullptr ||
                             (is_endless(outer.shape) && !std::holds_alternative<PlaneShape>(outer.shape));
    if (!can_contain || !outer.period.holds(time)) return false;
    const Bounds box = bounds_of(outer.shape, outer.motion.pose_at(time));
    return box.volume() > 1.01 * own.volume() && box.holds(own.low + 0.01 * own.size()) &&
           box.holds(own.high - 0.01 * own.size());
  });
}

}  // namespace

std::vector<ClosedMesh> find_closed_meshes(const Model& model, const Region& region, double time) {
  constexpr double kMostOfRegion = 0.5, kAllOfRegion = 0.9;
  std::vector<ClosedMesh> found;
  std::vector<Vec3> points;
  for (std::uint32_t k = 0; k < model.surfaces.size(); ++k) {
    const Surface& surface = model.surfaces[k];
    const auto* shape = std::get_if<MeshShape>(&surface.shape);
    if (shape == nullptr) continue;
    const double first = max(time, surface.period.from);
    const Pose pose = surface.motion.pose_at(first);
    if (!surface.motion.moves() &&
        !may_meet(bounds_of(surface.shape, pose), region.bounds(), model.world.cell, 0))
      continue;
    std::shared_ptr<const Mesh> mesh = closed_part(shape->mesh);
    if (!mesh) continue;
    if (points.empty()) points = sample_region(region);
    const PeriodicImages images(surface.shape, pose, model.world.cell);
    const auto inside = std::ranges::count_if(points, [&](const Vec3& point) {
      return side_of(*mesh, pose, images, point) == Mesh::Side::kInside;
    });
    const double share = static_cast<double>(inside) / static_cast<double>(points.size());
    const bool contains =
        share > kAllOfRegion || (share > kMostOfRegion && !is_in_a_container(model, surface, first));
    found.push_back({k, std::move(mesh), contains ? Mesh::Side::kInside : Mesh::Side::kOutside});
  }
  return found;
}

}  // namespace trundle
