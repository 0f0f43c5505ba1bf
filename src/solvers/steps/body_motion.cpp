#include "solvers/steps/body_motion.hpp"

#include "contact/surface_force.hpp"
#include "solvers/steps/body_surfaces.hpp"

namespace trundle {

namespace {

bool is_still(const Motion& motion, double radius) {
  return length_squared(motion.velocity) + square(radius) * length_squared(motion.spin) <= square(kStill);
}

inline Vec3 drift(Body& ball, double step) {
  ball.position += step * ball.velocity;
  if (ball.spin != Vec3{}) ball.rotation = renormalized(rotation_by(step * ball.spin) * ball.rotation);
  return ball.velocity;
}

// A body is at rest at a step if it is so on both sides of that step's kick.
[[gnu::noinline]] void watch_rest(const State& state, std::size_t i, bool stopped, BodyDynamics& own) {
  const Clock& clock = state.clock;
  const Sphere sphere = state.bodies.sphere(i);
  const bool is_free = own.load.elastic == Vec3{};
  const bool floats =
      is_free ? own.next.velocity == Vec3{} && own.next.spin == Vec3{} : is_still(own.next, sphere.radius);
  const bool still = stopped || floats;
  if (clock.lag() == 0 && !own.rest_since) own.was_still = is_still(sphere.motion, sphere.radius);
  if (!still) own.rest_since.reset();
  if (still && own.was_still && !own.rest_since) own.rest_since = clock.time();
  own.settled = own.rest_since && std::ranges::all_of(own.contacts, [&](const SurfaceContact& contact) {
                  const SurfaceBody& surface = state.surfaces.bodies[contact.surface];
                  // The lossless case never settles, and the turning point of a bounce must not pass for it.
                  const double gain =
                      dot(own.next.velocity - sphere.motion.velocity, contact.normal) / clock.kick();
                  return abs(parting_speed(surface, clock, sphere, contact)) <= kStill &&
                         (surface.moves || abs(gain) <= kStill * contact.rate);
                });
  own.was_still = still;
}

}  // namespace

Speeds move_bodies(State& state) {
  Speeds speeds;
  const double kick = state.clock.kick(), step = state.clock.step();
  double dissipated = state.ledger.dissipated;
  auto next_dynamics = state.bodies.dynamics.begin();
  for (Body& body : state.bodies.all) {
    BodyDynamics& own = *next_dynamics++;
    if (own.is_point) {
      const Vec3 velocity = own.next.velocity;
      dissipated -= 0.5 * kick * dot(own.load.lossy, body.velocity + velocity);
      own.load = {};
      body.velocity = velocity;
      body.position += step * velocity;
      continue;
    }
    dissipated += own.load.loss({body.velocity, body.spin}, own.next, kick);
    own.load = {};
    body.velocity = own.next.velocity;
    body.spin = own.next.spin;
    const Vec3 velocity = own.rigid ? own.rigid->drift(body, step) : drift(body, step);
    if (body.radius > 0) speeds.include({{velocity, velocity}, length_squared(velocity)});
  }
  state.ledger.dissipated = dissipated;
  return speeds;
}

void solve_body_velocities(const Model& model, State& state) {
  const Vec3 gravity = model.world.gravity;
  const double kick = state.clock.kick();
  const std::span<BodyDynamics> dynamics = state.bodies.dynamics;
  const auto judge_rest = [&](std::size_t i, bool stopped) {
    BodyDynamics& own = dynamics[i];
    if (stopped || length_squared(own.next.velocity) <= square(kStill))
      return watch_rest(state, i, stopped, own);
    if (!own.was_still) return;  // Then it was neither at rest nor settled.
    own.rest_since.reset();
    own.settled = own.was_still = false;
  };
  for (std::size_t i = 0; i < dynamics.size(); ++i) {
    BodyDynamics& own = dynamics[i];
    if (own.is_point) {
      own.next.velocity = kicked(state.bodies.sphere(i), own.load, gravity, kick).velocity;
      judge_rest(i, false);
      continue;
    }
    const Sphere whole = state.bodies.sphere(i);
    own.next = own.rigid ? own.rigid->kicked(state.bodies.all[i], own.load, gravity, state.clock)
                         : kicked(whole, own.load, gravity, kick);
    const bool stopped =
        !own.contacts.empty() && resist_on_surfaces({model, state.surfaces, state.clock}, whole, own);
    for (const SurfaceContact& contact : own.contacts)
      state.power.add(power_of(state.surfaces.bodies[contact.surface], whole.position, contact));
    judge_rest(i, stopped);
  }
}

void synchronise_bodies(State& state) {
  Bodies& bodies = state.bodies;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Motion now = bodies.motion_now(i, state.clock);
    state.ledger.dissipated += bodies.load(i).loss(bodies.sphere(i).motion, now, state.clock.lag());
    bodies.load(i) = {};
    bodies.all[i].velocity = now.velocity;
    bodies.all[i].spin = now.spin;
  }
}

}  // namespace trundle
