#include "state/particles.hpp"

#include "core/erase_at.hpp"

namespace trundle {

namespace {

// Item i goes to `places[i]`. In place, since a copy of all clumps would set the run's peak of memory.
void permute(std::vector<Clump>& items, std::vector<std::uint32_t> places) {
  for (std::uint32_t start = 0; start < places.size(); ++start) {
    if (places[start] == start) continue;
    Clump carried = items[start];
    for (std::uint32_t to = std::exchange(places[start], start); to != start;
         to = std::exchange(places[to], to))
      std::swap(carried, items[to]);
    items[start] = carried;
  }
}

}  // namespace

Grain Particles::grain(const Model& model, std::size_t i) const {
  Grain whole{grain_id(id[i]),
              material(i),
              radius(i),
              mass[i],
              is_fixed(i),
              position[i].xyz,
              {velocity[i].xyz, spin[i].xyz}};
  if (const Clump* clump = clump_of(i)) {
    const Vec3 lever = lever_to_centre(model, *clump);
    whole.radius = clump->size;
    whole.position = clump->position + lever;
    whole.motion = motion_at(lever, clump->motion);
    whole.rotation = clump->rotation;
  }
  return whole;
}

void Particles::add(const Model& model, const Grain& grain, std::optional<std::uint32_t> shape) {
  const double inverse_mass = grain.fixed ? 0 : 1 / grain.mass;
  ParticleRow row{{grain.position, grain.radius},
                  {grain.motion.velocity, inverse_mass},
                  {grain.motion.spin, static_cast<double>(grain.material)},
                  grain.mass,
                  grain.id};
  if (!shape) return add(row);
  const std::vector<Quad<double>>& spheres = model.clump_shapes[*shape].spheres;
  const std::size_t first = size();
  clumps.push_back(
      {{},
       {grain.radius, inverse_mass, inverse_mass / square(grain.radius), grain.fixed ? 0.0 : 1.0},
       {},
       grain.id,
       *shape,
       static_cast<std::uint32_t>(parts.size()),
       static_cast<std::uint16_t>(spheres.size())});
  for (std::size_t k = 0; k < spheres.size(); ++k) {
    row.position.w = grain.radius * spheres[k].w;
    row.id = part_id(grain.id, k);
    parts.push_back(static_cast<std::uint32_t>(size()));
    add(row);
    owner.resize(size(), kNoOwner);
    owner.back() = static_cast<std::uint32_t>(clumps.size() - 1);
  }
  set_motion(model, first, grain);
}

void Particles::set_motion(const Model& model, std::size_t i, const Grain& grain) {
  const auto set = [&](std::size_t row, const Vec3& place, const Motion& motion) {
    position[row].xyz = place;
    velocity[row].xyz = motion.velocity;
    spin[row].xyz = motion.spin;
  };
  if (clump_of(i) == nullptr) return set(i, grain.position, grain.motion);
  Clump& clump = clumps[owner[i]];
  clump.rotation = grain.rotation;
  const Vec3 to_centre = lever_to_centre(model, clump);
  clump.position = grain.position - to_centre;
  clump.motion = motion_at(-to_centre, grain.motion);
  for (std::size_t k = 0; k < clump.part_count; ++k) {
    const Vec3 lever = lever_to<double>(model.clump_shapes[clump.shape].spheres[k].xyz, clump, clump);
    set(parts_of(clump)[k], clump.position + lever, motion_at(lever, clump.motion));
  }
}

void Particles::reserve(std::size_t particles, std::size_t more_clumps) {
  const std::size_t total = size() + particles;
  for (auto* column : {&position, &velocity, &spin}) column->reserve(total);
  mass.reserve(total);
  id.reserve(total);
  clumps.reserve(clumps.size() + more_clumps);
}

void Particles::append(const Particles& more) {
  const std::size_t first = size(), first_clump = clumps.size();
  if (!more.clumps.empty()) owner.resize(first, kNoOwner);
  const auto extend = [&](auto column) {
    (this->*column).insert((this->*column).end(), (more.*column).begin(), (more.*column).end());
  };
  std::apply([&](auto... column) { (extend(column), ...); }, kColumns);
  extend(&Particles::clumps);
  if (clumps.empty()) return;
  owner.resize(size(), kNoOwner);
  for (std::uint32_t& index : std::span(owner).subspan(first)) index += index == kNoOwner ? 0 : first_clump;
  link_clumps();
}

void Particles::erase(std::span<const std::uint32_t> indices) {
  if (indices.empty()) return;
  for_each_column([&](auto& column) { erase_at(column, indices); });
  link_clumps();
}

void Particles::link_clumps() {
  if (clumps.empty()) return;
  std::vector<std::uint32_t> places(clumps.size(), kNoOwner);
  std::uint32_t kept = 0, part_count = 0;
  for (std::uint32_t& index : owner) {
    if (index == kNoOwner) continue;
    if (places[index] == kNoOwner) places[index] = kept++;
    index = places[index];
  }
  std::uint32_t gone = kept;
  for (std::uint32_t& place : places) place = place == kNoOwner ? gone++ : place;
  permute(clumps, std::move(places));
  clumps.resize(kept);
  if (clumps.empty()) owner.clear();
  for (Clump& clump : clumps) clump.first_part = std::exchange(part_count, part_count + clump.part_count);
  parts.resize(part_count);
  for (std::uint32_t i = 0; i < owner.size(); ++i) {
    if (owner[i] != kNoOwner) parts[clumps[owner[i]].first_part + part_number(id[i])] = i;
  }
}

ParticleSurvey survey_of(const Particles& grains) {
  ParticleSurvey survey;
  for (std::size_t i = 0; i < grains.size(); ++i) survey.include(grains, i);
  return survey;
}

void add_grain_totals(const Model& model, const Particles& grains, std::size_t i, const Motion& now,
                      Totals& totals) {
  const Clump* clump = grains.clump_of(i);
  if (clump == nullptr) return add_sphere(model.world, grains.sphere(i), now, totals);
  add_sphere(model.world, {clump->position, {}, 0, clump->inverse_mass, 0, 0}, now, totals);
  if (clump->is_fixed()) return;
  const Vec3 spin = rotate(inverse(clump->rotation), now.spin);
  totals.kinetic +=
      0.5 * dot(spin, model.clump_shapes[clump->shape].inertia.tensor * spin) / clump->inverse_moment;
}

double own_energy(const Model& model, const Particles& grains, std::size_t i, double lag) {
  const Clump* clump = grains.clump_of(i);
  Motion now = clump != nullptr ? clump->motion : grains.sphere(i).motion;
  now.velocity += lag * model.world.gravity;
  Totals totals;
  add_grain_totals(model, grains, i, now, totals);
  return balance(totals);
}

}  // namespace trundle
