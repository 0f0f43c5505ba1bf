#include "scene/census.hpp"

#include <set>

namespace trundle {
namespace {

std::vector<Meeting> list_meetings(const Model& model, const std::vector<SphereKind>& kinds) {
  std::set<MaterialIndex> of_surfaces;
  for (const Surface& surface : model.surfaces) of_surfaces.insert(surface.material);
  std::vector<Meeting> meetings;
  for (MaterialIndex a = 0; a < kinds.size(); ++a) {
    if (!kinds[a].moves()) continue;
    for (MaterialIndex b = 0; b < kinds.size(); ++b) {
      if (kinds[b].count > (a == b ? 1 : 0)) meetings.push_back({a, b, false});
    }
    for (const MaterialIndex b : of_surfaces) meetings.push_back({a, b, true});
  }
  return meetings;
}

}  // namespace

Census::Census(const Model& model, std::span<const Ball> balls, const Grains& grains)
    : kinds(model.materials.size()) {
  const auto count = [&](const Ball& sphere) {
    if (sphere.radius == 0) return;
    centres.include(sphere.position);
    top_speed = max(top_speed, length(sphere.velocity) + sphere.radius * length(sphere.spin));
    second_largest_radius = max(second_largest_radius, min(largest_radius, sphere.radius));
    largest_radius = max(largest_radius, sphere.radius);
    SphereKind& kind = kinds[sphere.material];
    ++kind.count;
    kind.least_radius = min(kind.least_radius, sphere.radius);
    if (sphere.fixed) return;
    kind.least_mass = min(kind.least_mass, sphere.mass);
    kind.least_hertz_inertia = min(kind.least_hertz_inertia, square(sphere.mass) / sphere.radius);
    kind.least_wave_inertia = min(kind.least_wave_inertia, sphere.mass / sphere.radius);
  };
  for (const Ball& ball : balls) count(ball);
  for (std::size_t i = 0; i < grains.size(); ++i) {
    count({.material = grains.material(i),
           .radius = grains.radius(i),
           .mass = grains.mass[i],
           .fixed = grains.is_fixed(i),
           .position = grains.position[i].xyz,
           .velocity = grains.velocity[i].xyz,
           .spin = grains.spin[i].xyz});
    has_grains = has_grains || grains.radius(i) > 0;
  }
  meetings = list_meetings(model, kinds);
}

}  // namespace trundle
