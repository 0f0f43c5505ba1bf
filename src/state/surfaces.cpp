#include "state/surfaces.hpp"

namespace trundle {

void Surfaces::find_faces(const Vec3& centre, double reach, std::vector<Face>& faces) const {
  faces.clear();
  for (const std::uint32_t surface : tree.near(centre, reach))
    for_each_face_near(surface, (*shapes)[surface], placed[surface], centre, reach,
                       [&](const Face& face) { faces.push_back(face); });
}

std::vector<Passing> Surfaces::find_passing(const PeriodicCell& cell, const Particles& grains,
                                            std::span<const Body> free_bodies) const {
  std::vector<Passing> found;
  std::vector<Face> faces;
  const auto look_at = [&](std::uint64_t id, const Vec3& centre, double radius) {
    const auto own = std::ranges::equal_range(passing, id, {}, &Passing::first);
    if (own.empty() && appeared.empty()) return;
    find_faces(cell.wrap(centre), radius, faces);
    const auto keep_if_cut = [&](std::uint32_t surface) {
      if (std::ranges::count(faces, surface, &Face::surface) > 0) found.emplace_back(id, surface);
    };
    std::ranges::for_each(own, keep_if_cut, &Passing::second);
    std::ranges::for_each(appeared, keep_if_cut);
  };
  // A clump passes as a whole, or the surface would catch it between its spheres.
  for (std::size_t i = 0; i < grains.size(); ++i) {
    if (!grains.is_fixed(i)) look_at(grain_id(grains.id[i]), grains.position[i].xyz, grains.radius(i));
  }
  for (const Body& body : free_bodies) {
    if (!body.fixed) look_at(body.id, body.position, body.radius);
  }
  return found;
}

void Surfaces::let_pass(std::vector<Passing> all) {
  passing = std::move(all);
  std::ranges::sort(passing);
  passing.erase(std::ranges::unique(passing).begin(), passing.end());
  appeared.clear();
}

}  // namespace trundle
