// Rigid friction for one sphere on any number of surfaces, on the CPU or a GPU.
#pragma once

#include "solvers/steps/surface_grip.hpp"

namespace trundle {
namespace persistent {

inline constexpr int kSweeps = 4;

// How the surface will move under the sphere's centre, half a step from now.
TRUNDLE_PORTABLE inline Motion ground_motion(const SurfaceBody& surface, const Clock& clock,
                                             const Sphere& sphere, const SurfaceContact& contact) {
  if (!surface.moves) return {};
  const Vec3 centre = sphere.position + contact.shift + (0.5 * clock.step()) * sphere.motion.velocity;
  return {surface.velocity_at(SurfaceBody::kAfter, centre, contact.normal), surface.spin};
}

TRUNDLE_PORTABLE inline void apply_last_solution(const Sphere& sphere, const SurfaceContact& contact,
                                                 double duration, Motion& motion) {
  const double arm = laws::arm(sphere.radius, contact.depth);
  motion.velocity += (duration * sphere.inverse_mass) * contact.rigid_force;
  motion.spin += (duration * sphere.inverse_inertia) *
                 (contact.rigid_couple - arm * cross(contact.normal, contact.rigid_force));
}

TRUNDLE_PORTABLE inline bool solve(const SurfaceBody& surface, const Clock& clock, const Sphere& sphere,
                                   SurfaceContact& contact, Motion& motion) {
  const double kick = clock.kick();
  const Motion ground = ground_motion(surface, clock, sphere, contact);
  const Motion relative{motion.velocity - ground.velocity, motion.spin - ground.spin};
  const laws::RigidFriction<double> friction = laws::rigid_friction<double>(
      {1 / sphere.inverse_mass, 1 / sphere.inverse_inertia, laws::arm(sphere.radius, contact.depth)},
      contact.normal, relative,
      {kick * contact.limits.sliding, kick * contact.limits.rolling, kick * contact.limits.twisting});
  contact.rigid_force = (1 / kick) * friction.sliding;
  contact.rigid_couple = (1 / kick) * friction.couple;
  motion = {
      ground.velocity + dot(relative.velocity, contact.normal) * contact.normal + friction.left.velocity,
      ground.spin + friction.left.spin};
  return friction.stopped;
}

// Several contacts reach a standstill together only to within rounding of their impulses.
TRUNDLE_PORTABLE inline bool stopped_but_for_rounding(const SurfaceBody& surface, const Clock& clock,
                                                      const Sphere& sphere, const SurfaceContact& contact,
                                                      Motion& motion) {
  const Motion ground = ground_motion(surface, clock, sphere, contact);
  const Vec3 along = tangential(motion.velocity - ground.velocity, contact.normal);
  const double rounding = 1e-13 * clock.kick() * sphere.inverse_mass * abs(contact.force.normal);
  if (length(along) + sphere.radius * length(motion.spin - ground.spin) > rounding) return false;
  motion = {ground.velocity + dot(motion.velocity - ground.velocity, contact.normal) * contact.normal,
            ground.spin};
  return true;
}

// The normal dashpot brings a stopped sphere to the depth that carries it as nearly as its coordinates can
// tell. What is left of its speed could not change their last bit, and is rounding too.
// The test leaves the dashpot out, so that a sphere which passes it once passes it at every later step.
TRUNDLE_PORTABLE inline void drop_rounding(const SurfaceBody& surface, const Clock& clock,
                                           const Sphere& sphere, const SurfaceContact& contact,
                                           Motion& motion) {
  if (surface.moves) return;
  const Vec3 &n = contact.normal, &at = sphere.position;
  const double last_bit = 0x1p-51 * (abs(n.x * at.x) + abs(n.y * at.y) + abs(n.z * at.z) + sphere.radius);
  const double speed = dot(motion.velocity, n);
  const double from_dashpot =
      clock.kick() * sphere.inverse_mass * (contact.force.normal - contact.force.elastic);
  const double gain = speed - dot(sphere.motion.velocity, n) - from_dashpot;
  // The strongest dashpot slows the last creep to under a bit a step from four times as far off.
  if (abs(speed) * clock.step() <= last_bit && abs(gain) <= 4 * last_bit * contact.rate) motion.velocity = {};
}

// The dashpots bring a body, or a sphere that is wedged with friction at its limit, as near to its balance as
// its coordinates can tell. A speed that could not change their last bit is rounding. It takes more to start
// it than to stop it, because stopping takes the dashpots' force away.
TRUNDLE_PORTABLE inline bool is_rounding(const Clock& clock, const Sphere& sphere,
                                         const SurfaceContact& contact, const Motion& next) {
  const double last_bit = 0x1p-51 * (length(sphere.position) + sphere.radius);
  if ((length(next.velocity) + sphere.radius * length(next.spin)) * clock.step() > last_bit) return false;
  const double gain =
      length(next.velocity - sphere.motion.velocity) + sphere.radius * length(next.spin - sphere.motion.spin);
  const bool was_still = sphere.motion.velocity == Vec3{} && sphere.motion.spin == Vec3{};
  return gain <= (was_still ? 16 : 1) * last_bit * contact.rate;
}

}  // namespace persistent

template <class Contact>
TRUNDLE_INLINE int count_persistent(std::span<Contact> contacts) {
  int count = 0;
  for (const SurfaceContact& contact : contacts) count += contact.persistent ? 1 : 0;
  return count;
}

/// Applies rigid friction to `next`, the motion that all other forces would leave, and adds it to `load`.
/// Returns true if the sphere neither slides, rolls nor spins any more.
template <class Contact>
TRUNDLE_INLINE bool resist_rigidly(const SurfaceBody* surfaces, const Clock& clock, const Sphere& sphere,
                                   std::span<Contact> contacts, Load& load, Motion& next) {
  using namespace persistent;
  const double kick = clock.kick();
  const bool several = count_persistent(contacts) > 1;
  for (const SurfaceContact& contact : contacts) {
    if (several && contact.persistent) apply_last_solution(sphere, contact, kick, next);
  }
  bool stopped = false;
  const SurfaceContact* last = nullptr;
  for (int sweep = 0; sweep < (several ? kSweeps : 1); ++sweep) {
    for (SurfaceContact& contact : contacts) {
      if (!contact.persistent) continue;
      if (several) apply_last_solution(sphere, contact, -kick, next);
      stopped = solve(surfaces[contact.surface], clock, sphere, contact, next);
      last = &contact;
    }
  }
  if (last == nullptr) return false;
  const SurfaceBody& surface = surfaces[last->surface];
  if (several && !stopped) stopped = stopped_but_for_rounding(surface, clock, sphere, *last, next);
  if (several && !surface.moves && is_rounding(clock, sphere, *last, next)) {
    next = {};
    stopped = true;
  }
  if (stopped) drop_rounding(surface, clock, sphere, *last, next);
  for (SurfaceContact& contact : contacts) {
    if (!contact.persistent) continue;
    contact.force.lossy += contact.rigid_force;
    contact.force.couple = contact.rigid_couple;
    load.add({0, 0, contact.rigid_force, contact.rigid_couple}, contact.normal,
             laws::arm(sphere.radius, contact.depth));
  }
  return stopped;
}

}  // namespace trundle
