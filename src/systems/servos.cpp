#include "systems/servos.hpp"

#include "laws/normal_damping.hpp"
#include "systems/drivers.hpp"

namespace trundle {
namespace {

// With these the force overshoots by under a fifth, and a wave comes back with a third of its height.
constexpr double kDragInImpedances = 0.5, kInertiaInMasses = 5;

ServoLoad load_on_servo(std::uint32_t surface, const Vec3& axis, const ParticleBackend& particles,
                        const Bodies& bodies) {
  ServoLoad load = particles.size() > 0 ? particles.servo_load(surface, axis) : ServoLoad{};
  for (const BodyDynamics& own : bodies.dynamics) {
    for (const SurfaceContact& contact : own.contacts) {
      if (contact.surface == surface) load.include(contact, axis);
    }
  }
  return load;
}

// At least the sum of the contacts' dashpots, in N s/m.
double dashpots_of(const Materials& materials, MaterialIndex own, const ServoLoad& load) {
  double most = 0;
  for (MaterialIndex other = Materials::kPlain; other < materials.size(); ++other) {
    const PairLaw& pair = materials.pair(other, own);
    const double scale =
        pair.features.hunt_crossley ? abs(load.force) / laws::kLeastApproachSpeed : load.impedance;
    most = max(most, scale * max(pair.law.damping, pair.law.dead_damping) * max(1.0, pair.law.shear_damping));
  }
  return most;
}

}  // namespace

void weigh_for_servos(const ParticleSurvey& grains, State& state) {
  if (!state.surfaces.vary()) return;
  double mass = grains.touching > 0
                    ? 2 * grains.mass_times_radius * static_cast<double>(grains.touching) / grains.diameters
                    : 0;
  for (const Body& body : state.bodies.all) mass += body.fixed || body.radius == 0 ? 0 : body.mass;
  for (const std::uint32_t k : state.surfaces.varying) {
    SurfaceMotion& motion = state.surfaces.motions[k];
    if (motion.servo) motion.steering->inertia = kInertiaInMasses * mass;
  }
}

void run_servos(const Model& model, const ParticleBackend& particles, State& state) {
  const Clock& clock = state.clock;
  const double now = clock.time();
  bool has_changed = false;
  for (const std::uint32_t k : state.surfaces.varying) {
    SurfaceMotion& motion = state.surfaces.motions[k];
    if (!motion.servo || !state.surfaces.placed[k].exists) continue;
    const auto& [axis, force, max_speed] = *motion.servo;
    Steering& own = *motion.steering;
    const ServoLoad load = load_on_servo(k, axis, particles, state.bodies);
    const double error = force.at(now) - load.force;
    double speed = error > 0 ? max_speed : 0;
    if (load.impedance > 0) {
      // The force answers a change of speed within the step, so the law is solved for the new force.
      const double answer = dashpots_of(model.materials, model.surfaces[k].material, load) +
                            load.stiffness * clock.step() + load.gripped_mass / clock.kick();
      const double drag = kDragInImpedances * load.impedance;
      speed = own.speed + (error - drag * (own.speed - own.creep)) / (drag + answer);
      if (abs(speed) < max_speed) own.creep += clock.kick() * error / own.inertia;
      speed = std::clamp(speed, -max_speed, max_speed);
    } else {
      own.creep = 0;
    }
    // The contacts' power was found with the old speed, which holds only up to now.
    const double gain = (1 - clock.share()) * (speed - own.speed);
    state.power.add({gain * load.lossy_force, gain * load.force});
    own.stroke += (now - own.servo_since) * own.speed;
    own.servo_since = now;
    own.speed = speed;
    has_changed = true;
  }
  if (has_changed) drive_surfaces(model, clock, state.surfaces);
}

}  // namespace trundle
