#include "systems/outlets.hpp"

#include "systems/walkers/progress.hpp"

namespace trundle {

namespace {

// What the normal springs between bodies and the grains in outlets held at the last step.
double energy_against_bodies(const Model& model, const State& state, const Particles& at_hand) {
  double energy = 0;
  for (const BodyPair& pair : state.bodies.pairs) {
    if (!pair.with_particle || pair.depth == 0 || !is_in_outlet(model, at_hand, pair.other)) continue;
    const Body& body = state.bodies.all[pair.body];
    const PairLaw& law = model.materials.pair(body.material, at_hand.material(pair.other));
    if (pair.is_plain)
      energy += law.energy(laws::reduced_radius(body.radius, at_hand.radius(pair.other)), pair.depth);
    for (const BodyPair::Point& point : pair.points) {
      const PairLaw& own = model.materials.pair(body.material_of(point.part), at_hand.material(pair.other));
      energy +=
          point.weight * own.energy(laws::reduced_radius(point.radius, point.other_radius), point.depth);
    }
  }
  return energy;
}

}  // namespace

Leavers look_in_outlets(const Model& model, State& state, ParticleBackend& particles) {
  constexpr double kMostTicksBetweenLooks = 100;  // What is slow now may be hit before the next look.
  OutletScan found = particles.scan_outlets();
  Leavers leavers{found.has_leavers};
  if (leavers.has_particles)
    state.ledger.work -= found.energy + energy_against_bodies(model, state, particles.at_hand());
  // Before a particle has moved by a skin, the lists are made again.
  found.least_radius = max(found.least_radius, 2 * state.stepping.skin.width);
  found.include(scan_outlets(model, state.bodies.all, leavers.bodies));
  walking::note_departures(model, leavers.bodies, state);
  count_catches(model, found.catches, state.flow.outlets);

  double stride = found.least_radius;
  for (const Outlet& outlet : model.outlets) stride = min(stride, 0.5 * outlet.region.thickness());
  const double speed = sqrt(found.top_speed_squared) + sqrt(0.5 * length(model.world.gravity) * stride);
  const Clock& clock = state.clock;
  state.flow.next_scan =
      clock.time() + clock.tick() * std::floor(min(stride / (speed * clock.tick()), kMostTicksBetweenLooks));
  return leavers;
}

}  // namespace trundle
