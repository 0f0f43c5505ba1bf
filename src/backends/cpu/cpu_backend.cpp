#include "backends/cpu/cpu_backend.hpp"

namespace trundle {

CpuBackend::CpuBackend(const Model& model, State& state, const Workers& workers)
    : model_(model),
      state_(state),
      grains_(state.particles),
      contacts_(state.particle_contacts),
      workers_(workers),
      pairs_(ParticlePairs::make(model, state, workers)),
      surfaces_(model, state, workers) {}

Speeds CpuBackend::move(Ledger& ledger) {
  const Moved moved = pairs_->move();
  ledger.dissipated += moved.dissipated;
  return moved.speeds;
}

// A clump goes as a whole, so its parts may lie a little outside the cell.
void CpuBackend::wrap_into_cell(Ledger& ledger) {
  const Blocks cuts(size());
  const PeriodicCell cell = model_.world.cell;
  std::vector<double> works(cuts.count());
  workers_.for_each(works.size(), [&](std::size_t b) {
    double work = 0;
    for (std::uint32_t i = cuts.begin(b); i < cuts.end(b); ++i) {
      Vec3& position = grains_.position[i].xyz;
      if (grains_.clump_of(i) != nullptr || cell.holds(position)) continue;
      const Vec3 wrapped = cell.wrap(position);
      if (!grains_.is_fixed(i) && !is_ghost(i))
        work -= grains_.mass[i] * dot(model_.world.gravity, wrapped - position);
      position = wrapped;
    }
    works[b] = work;
  });
  for (const double work : works) ledger.work += work;
  for (Clump& clump : grains_.clumps) {
    if (cell.holds(clump.position)) continue;
    const Vec3 shift = cell.wrap(clump.position) - clump.position;
    if (!clump.is_fixed()) ledger.work -= dot(model_.world.gravity, shift) / clump.inverse_mass;
    clump.position += shift;
    for (const std::uint32_t i : grains_.parts_of(clump)) grains_.position[i].xyz += shift;
  }
}

void CpuBackend::rebuild_neighbours(double skin, Ledger& ledger) {
  if (size() == 0 && removed_.empty()) return;
  contacts_.skin = skin;
  if (model_.world.cell.repeats()) wrap_into_cell(ledger);
  grid_.build(grains_.position, skin, model_.world.cell, workers_);
  const std::vector<std::uint32_t> after_removal = places_after_removal();
  const std::span places = removed_.empty() ? grid_.places() : after_removal;
  removed_.clear();
  returning_.clear();
  if (!ghosts_.empty()) mark_ghosts(std::span(grid_.places()).last(ghosts_.size()));
  pairs_->rebuild_neighbours(grid_, places, skin, ghost_flags());
  surfaces_.rebuild_neighbours(places, ghost_flags());
}

std::vector<std::uint32_t> CpuBackend::places_after_removal() const {
  std::vector<std::uint32_t> places;
  if (removed_.empty()) return places;
  auto kept = grid_.places().begin();
  auto gone = removed_.begin();
  for (std::uint32_t i = 0; i < size() + removed_.size(); ++i) {
    const bool is_gone = gone != removed_.end() && *gone == i;
    places.push_back(is_gone ? kGone : *kept++);
    if (is_gone) ++gone;
  }
  for (const auto& [before, again] : returning_) places[before] = places[again];
  return places;
}

std::vector<Encounter> CpuBackend::find_near(std::span<const Body> bodies, double skin) {
  std::vector<Encounter> near;
  for (std::uint32_t i = 0; i < bodies.size() && size() > 0; ++i) {
    if (bodies[i].radius == 0) continue;
    grid_.for_each_near(bodies[i].position, bodies[i].radius + skin,
                        [&](std::uint32_t particle) { near.push_back({i, particle}); });
  }
  return near;
}

StiffnessRate CpuBackend::add_contact_forces() {
  StiffnessRate all = pairs_->add_forces();
  rates_.resize(contacts_.cuts.count());
  workers_.for_each(rates_.size(), [&](std::size_t b) {
    pairs_->receive(b);
    rates_[b] = surfaces_.add_forces(b);
  });
  pairs_->sum_to_clumps();
  for (const StiffnessRate& rate : rates_) all.include(rate);
  return all;
}

double CpuBackend::solve_velocities(Ledger& power) {
  power.add(surfaces_.solve_velocities());
  return 0;
}

ServoLoad CpuBackend::servo_load(std::uint32_t surface, const Vec3& axis) const {
  std::vector<ServoLoad> parts(contacts_.surfaces.size());
  workers_.for_each(parts.size(), [&](std::size_t b) {
    const SurfaceBlock& block = contacts_.surfaces[b];
    ServoLoad part;
    for (const NearParticle& near : block.near) {
      for (const SurfaceContact& contact : block.contacts_of(near)) {
        if (contact.surface == surface) part.include(contact, axis);
      }
    }
    parts[b] = part;
  });
  ServoLoad sum;
  for (const ServoLoad& part : parts) sum.include(part);
  return sum;
}

std::pair<Motion, double> CpuBackend::motion_now(std::size_t i) const {
  const Clock& clock = state_.clock;
  if (const Clump* clump = grains_.clump_of(i)) {
    const Motion now = trundle::motion_now(model_, *clump, clock);
    return {now, loss_of(*clump, now, clock.lag())};
  }
  const Sphere sphere = grains_.sphere(i);
  const Motion now = contacts_.motion_after(i, sphere, model_.world.gravity, clock.lag(), clock);
  return {now, contacts_.load(i).loss(sphere.motion, now, clock.lag())};
}

void CpuBackend::synchronise(Ledger& ledger) {
  for (std::size_t i = 0; i < size(); ++i) {
    if (!grains_.stands_for_grain(i)) continue;
    const auto [now, loss] = motion_now(i);
    ledger.dissipated += loss;
    contacts_.set_load(i, {});
    grains_.velocity[i].xyz = now.velocity;
    grains_.spin[i].xyz = now.spin;
    if (grains_.clump_of(i) != nullptr) grains_.clumps[grains_.owner[i]].motion = now;
  }
}

OutletScan CpuBackend::scan_outlets() {
  OutletScan found = trundle::scan_outlets(model_, grains_, state_.clock.lag(), leaving_);
  found.energy += energy_in_contacts_of(leaving_);
  return found;
}

double CpuBackend::energy_in_contacts_of(std::span<const std::uint32_t> some) const {
  if (some.empty()) return 0;
  std::vector<bool> is_among(size());
  std::set<std::uint32_t> own_blocks, blocks;
  for (const std::uint32_t i : some) {
    is_among[i] = true;
    own_blocks.insert(contacts_.cuts.of(i));
  }
  double energy = 0;
  for (const std::uint32_t b : own_blocks) {
    const auto& senders =
        contacts_.is_mixed ? contacts_.in_single.blocks[b].senders : contacts_.in_double.blocks[b].senders;
    blocks.insert(senders.begin(), senders.end());
    blocks.insert(b);
    for (const NearParticle& near : contacts_.surfaces[b].near) {
      if (!is_among[near.particle]) continue;
      for (const SurfaceContact& contact : contacts_.surfaces[b].contacts_of(near))
        energy +=
            model_.materials.pair(grains_.material(near.particle), model_.surfaces[contact.surface].material)
                .energy(contact.radius, contact.depth);
    }
  }
  for (const std::uint32_t b : blocks) {
    pairs_->for_each_contact(
        b, [&](std::uint32_t i, std::uint32_t j, const laws::History<double>& /*history*/) {
          if (!(is_among[i] || is_among[j]) || !counts_pair(i, j)) return;
          energy += energy_before_move(model_.materials.pair(grains_.material(i), grains_.material(j)),
                                       model_.world.cell, grains_.sphere(i), grains_.sphere(j),
                                       state_.clock.elapsed());
        });
  }
  return energy;
}

void CpuBackend::exchange(const Particles& newcomers) {
  removed_ = std::exchange(leaving_, {});
  grains_.erase(removed_);
  grains_.append(newcomers);
}

void CpuBackend::unpack(State& state) {
  pairs_ = ParticlePairs::make(model_, state, workers_);
  surfaces_.rebuild_neighbours({}, {});
}

}  // namespace trundle
