#include "solvers/steps/statistics.hpp"

#include <set>

#include "collision/body_shape.hpp"
#include "state/flow.hpp"

namespace trundle {
namespace {

std::vector<MaterialPair> list_material_pairs(const Model& model, const std::vector<SphereKind>& kinds) {
  std::set<MaterialIndex> of_surfaces;
  for (const Surface& surface : model.surfaces) of_surfaces.insert(surface.material);
  std::vector<MaterialPair> pairs;
  const auto materials = static_cast<MaterialIndex>(kinds.size());
  for (MaterialIndex a = 0; a < materials; ++a) {
    if (!kinds[a].moves()) continue;
    for (MaterialIndex b = 0; b < materials; ++b) {
      if (kinds[b].count > (a == b ? 1 : 0)) pairs.push_back({a, b, false});
    }
    for (const MaterialIndex b : of_surfaces) pairs.push_back({a, b, true});
  }
  return pairs;
}

// The least mass that a blow can meet, since one off the centre of mass also turns what it hits. A centre of
// mass outside the shape counts as being in its middle: such a thing stands by hanging from its contact,
// which then feels all the mass.
double least_felt_mass(const Body& ball) {
  if (ball.rail || ball.is_plain()) return ball.mass;
  const Vec3 centre = length(ball.centre_of_mass) <= ball.radius ? ball.centre_of_mass : Vec3{};
  const Matrix3 mobility = inverse(ball.inertia);
  double most = 0;
  for (const Vec3& point : ball.solid ? ball.solid->extremities() : std::vector<Vec3>{{}}) {
    most = max(most, most_turning_mobility(point - centre, mobility));
  }
  return 1 / (1 / ball.mass + most);
}

std::set<MaterialIndex> other_materials_of(const Body& body) {
  std::set<MaterialIndex> materials;
  if (!body.solid) return materials;
  for (const BodyPart& part : body.solid->parts()) materials.insert(part.material.value_or(body.material));
  materials.erase(body.material);
  return materials;
}

}  // namespace

// A grain or a ball, or a body as the sphere that its contacts feel.
struct Statistics::Entry {
  MaterialIndex material;
  double radius, contact_radius, mass;
  bool fixed;
  Vec3 position, velocity, spin;
};

void Statistics::count(const Entry& sphere) {
  if (sphere.radius == 0) return;
  centres.include(sphere.position);
  top_speed = max(top_speed, length(sphere.velocity) + sphere.radius * length(sphere.spin));
  second_largest_radius = max(second_largest_radius, min(largest_radius, sphere.radius));
  largest_radius = max(largest_radius, sphere.radius);
  count_kind(sphere);
}

void Statistics::count_kind(const Entry& sphere) {
  SphereKind& kind = kinds[sphere.material];
  ++kind.count;
  kind.least_radius = min(kind.least_radius, sphere.contact_radius);
  if (sphere.fixed) return;
  kind.least_mass = min(kind.least_mass, sphere.mass);
  kind.least_hertz_inertia = min(kind.least_hertz_inertia, square(sphere.mass) / sphere.contact_radius);
  kind.least_wave_inertia = min(kind.least_wave_inertia, sphere.mass / sphere.contact_radius);
}

Statistics::Statistics(const Model& model, std::span<const Body> bodies, const Particles& grains,
                       const std::function<void(Statistics&)>& add_other_grains)
    : Statistics(model) {
  const auto count_grains = [&](const Particles& some) {
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (!some.stands_for_grain(i) || some.radius(i) == 0) continue;
      const auto [id, material, radius, mass, fixed, position, motion, rotation] = some.grain(model, i);
      const Clump* clump = some.clump_of(i);
      const ClumpShape* shape = clump != nullptr ? &model.clump_shapes[clump->shape] : nullptr;
      count({material, radius, shape != nullptr ? radius * shape->least_radius : radius,
             shape != nullptr ? mass / shape->most_mobility : mass, fixed, position, motion.velocity,
             motion.spin});
      largest_particle_radius = max(largest_particle_radius, radius);
      has_grains = kinds[material].has_grains = true;
    }
  };
  count_grains(grains);
  if (add_other_grains) add_other_grains(*this);
  count_grains(grains_to_come(model));
  count_bodies(model, bodies);
}

Statistics Statistics::of_bodies(const Model& model, std::span<const Body> bodies) {
  Statistics statistics(model);
  statistics.count_bodies(model, bodies);
  return statistics;
}

void Statistics::keep_contacts_of_grains() {
  std::erase_if(pairs, [&](const MaterialPair& met) {
    return !kinds[met.sphere].has_grains && (met.other_is_surface || !kinds[met.other].has_grains);
  });
  for (SphereKind& kind : kinds) kind.has_bodies = kind.has_shapes = false;
}

void Statistics::count_bodies(const Model& model, std::span<const Body> bodies) {
  for (const Body& ball : bodies) {
    Entry entry{ball.material, ball.radius,   ball.contact_radius(), least_felt_mass(ball),
                ball.fixed,    ball.position, ball.velocity,         ball.spin};
    count(entry);
    for (const MaterialIndex material : other_materials_of(ball)) {
      entry.material = material;
      count_kind(entry);
      kinds[material].has_bodies = kinds[material].has_shapes = true;
    }
    kinds[ball.material].has_bodies |= ball.radius > 0;
    kinds[ball.material].has_shapes |= ball.solid != nullptr;
  }
  pairs = list_material_pairs(model, kinds);
}

}  // namespace trundle
