#include "state/flow.hpp"

namespace trundle {

namespace {

// True if the point is in an outlet.
bool count_if_inside(const Model& model, const Vec3& centre, double mass, OutletScan& found) {
  const PeriodicCell& cell = model.world.cell;
  const Vec3 point = cell.holds(centre) ? centre : cell.wrap(centre);
  for (std::size_t k = 0; k < found.tallies.size(); ++k) {
    if (!model.outlets[k].region.holds(point)) continue;
    ++found.tallies[k].count;
    found.tallies[k].mass += mass;
    return true;
  }
  return false;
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

bool is_in_outlet(const Model& model, const Particles& grains, std::size_t i) {
  const Vec3 point = model.world.cell.wrap(centre_of_grain(model, grains, i));
  return !grains.is_fixed(i) &&
         std::ranges::any_of(model.outlets, [&](const Outlet& outlet) { return outlet.region.holds(point); });
}

void add_tallies(std::span<const OutletTally> more, std::vector<OutletTally>& sums) {
  sums.resize(std::max(sums.size(), more.size()));
  for (std::size_t k = 0; k < more.size(); ++k)
    sums[k] = {sums[k].count + more[k].count, sums[k].mass + more[k].mass};
}

bool OutletScan::empty() const {
  return std::ranges::all_of(tallies, [](const OutletTally& tally) { return tally.count == 0; });
}

void OutletScan::include(const OutletScan& other) {
  add_tallies(other.tallies, tallies);
  energy += other.energy;
  least_radius = min(least_radius, other.least_radius);
  top_speed_squared = max(top_speed_squared, other.top_speed_squared);
}

[[gnu::flatten]] OutletScan scan_outlets(const Model& model, const Particles& grains, double lag,
                                         std::vector<std::uint32_t>& inside) {
  OutletScan found{std::vector<OutletTally>(model.outlets.size())};
  inside.clear();
  for (std::uint32_t i = 0; i < grains.size(); ++i) {
    if (grains.is_fixed(i)) continue;
    note_pace(grains.radius(i), grains.velocity[i].xyz, found);
    if (!grains.stands_for_grain(i)) continue;
    const Clump* clump = grains.clump_of(i);
    if (!count_if_inside(model, centre_of_grain(model, grains, i), grains.mass[i], found)) continue;
    found.energy += own_energy(model, grains, i, lag);
    std::ranges::copy(clump != nullptr ? grains.parts_of(*clump) : std::span<const std::uint32_t>(&i, 1),
                      std::back_inserter(inside));
  }
  std::ranges::sort(inside);
  return found;
}

OutletScan scan_outlets(const Model& model, std::span<const Body> bodies,
                        std::vector<std::uint32_t>& inside) {
  OutletScan found{std::vector<OutletTally>(model.outlets.size())};
  inside.clear();
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    if (body.fixed) continue;
    note_pace(body.radius, body.velocity, found);
    if (count_if_inside(model, body.position, body.mass, found)) inside.push_back(i);
  }
  return found;
}

Particles grains_to_come(const Model& model) {
  Particles grains;
  for (const Source& source : model.sources) {
    std::uint64_t id = model.grain_sets[source.grain_set].first_id;
    const auto add = [&](const Vec3& position, double radius) {
      grains.add(
          model,
          {id++, source.material, radius, source.mass_of(radius), false, position, {source.velocity, {}}},
          source.clump_shape);
    };
    const auto& [low, high] = source.region.bounds();
    // The two smallest touch, for the sake of forces between pairs.
    const double least = source.sizes.least(), most = source.sizes.most();
    add(high, least);
    add(high - Vec3{2 * least, 0, 0}, least);
    add(low, most);
    add(low + Vec3{0, 2 * most, 0}, most);
  }
  return grains;
}

}  // namespace trundle
