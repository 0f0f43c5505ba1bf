#include "state/flow.hpp"

namespace trundle {

namespace {

// True if it is to be removed.
bool catch_if_inside(const Model& model, const Vec3& point, Catch thing, OutletScan& found) {
  bool leaves = false;
  for (const Outlet& outlet : model.outlets) {
    if (!outlet.region.holds(point) || (leaves && outlet.removes)) continue;
    thing.outlet = static_cast<std::uint32_t>(&outlet - model.outlets.data());
    found.catches.push_back(thing);
    if (outlet.removes) found.has_leavers = leaves = true;
  }
  return leaves;
}

void note_pace(double radius, const Vec3& velocity, OutletScan& found) {
  if (radius > 0) found.least_radius = min(found.least_radius, radius);
  found.top_speed_squared = max(found.top_speed_squared, length_squared(velocity));
}

Vec3 centre_of_grain(const Model& model, const Particles& grains, std::size_t i) {
  const Clump* clump = grains.clump_of(i);
  return clump != nullptr ? clump->position + lever_to_centre(model, *clump) : grains.position[i].xyz;
}

}  // namespace

std::optional<std::uint32_t> outlet_that_takes(const Model& model, const Vec3& point) {
  for (std::uint32_t k = 0; k < model.outlets.size(); ++k) {
    if (model.outlets[k].removes && model.outlets[k].region.holds(point)) return k;
  }
  return std::nullopt;
}

bool is_in_outlet(const Model& model, const Particles& grains, std::size_t i) {
  return !grains.is_fixed(i) &&
         outlet_that_takes(model, model.world.cell.wrap(centre_of_grain(model, grains, i)));
}

void count_catches(const Model& model, std::span<const Catch> catches, std::vector<OutletTally>& tallies) {
  for (const auto& [id, mass, outlet, material] : catches) {
    OutletTally& tally = tallies[outlet];
    if (!model.outlets[outlet].removes) {
      std::uint64_t& bits = tally.passers[id / 64];
      const std::uint64_t bit = std::uint64_t{1} << id % 64;
      if ((bits & bit) != 0) continue;
      bits |= bit;
    }
    if (material >= tally.by_material.size()) tally.by_material.resize(material + 1);
    for (Tally* sum : {static_cast<Tally*>(&tally), &tally.by_material[material]}) {
      ++sum->count;
      sum->mass += mass;
    }
  }
}

void OutletScan::include(const OutletScan& other) {
  catches.insert(catches.end(), other.catches.begin(), other.catches.end());
  has_leavers = has_leavers || other.has_leavers;
  energy += other.energy;
  least_radius = min(least_radius, other.least_radius);
  top_speed_squared = max(top_speed_squared, other.top_speed_squared);
}

[[gnu::flatten]] OutletScan scan_outlets(const Model& model, const Particles& grains, double lag,
                                         std::vector<std::uint32_t>& inside) {
  OutletScan found;
  inside.clear();
  const bool repeats = model.world.cell.repeats();
  for (std::uint32_t i = 0; i < grains.size(); ++i) {
    if (grains.is_fixed(i)) continue;
    note_pace(grains.radius(i), grains.velocity[i].xyz, found);
    if (!grains.stands_for_grain(i)) continue;
    const Clump* clump = grains.clump_of(i);
    Vec3 centre = centre_of_grain(model, grains, i);
    if (repeats) centre = model.world.cell.wrap(centre);
    const auto is_near = [&](const Outlet& outlet) { return outlet.region.bounds().holds(centre); };
    if (std::ranges::none_of(model.outlets, is_near) ||
        !catch_if_inside(model, centre, {grain_id(grains.id[i]), grains.mass[i], 0, grains.material(i)},
                         found))
      continue;
    found.energy += own_energy(model, grains, i, lag);
    std::ranges::copy(clump != nullptr ? grains.parts_of(*clump) : std::span<const std::uint32_t>(&i, 1),
                      std::back_inserter(inside));
  }
  std::ranges::sort(inside);
  return found;
}

OutletScan scan_outlets(const Model& model, std::span<const Body> bodies,
                        std::vector<std::uint32_t>& inside) {
  OutletScan found;
  inside.clear();
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    if (body.fixed) continue;
    note_pace(body.radius, body.velocity, found);
    if (catch_if_inside(model, model.world.cell.wrap(body.position), {body.id, body.mass, 0, body.material},
                        found))
      inside.push_back(i);
  }
  return found;
}

Particles grains_to_come(const Model& model) {
  Particles grains;
  for (const Source& source : model.sources) {
    std::uint64_t id = model.grain_sets[source.grain_set].first_id;
    const auto& [low, high] = source.region.bounds();
    Vec3 apart{};
    for (const Ingredient& own : source.mix.ingredients) {
      const auto add = [&](const Vec3& position, double radius) {
        grains.add(model,
                   {id++, own.material, radius, own.mass_of(radius), false, position, {source.velocity, {}}},
                   source.clump_shape);
      };
      // The two smallest touch, for the sake of forces between pairs.
      const double least = own.sizes.least(), most = own.sizes.most();
      add(high - apart, least);
      add(high - apart - Vec3{2 * least, 0, 0}, least);
      add(low + apart, most);
      add(low + apart + Vec3{0, 2 * most, 0}, most);
      apart.z += 2 * source.mix.most();
    }
  }
  return grains;
}

}  // namespace trundle
