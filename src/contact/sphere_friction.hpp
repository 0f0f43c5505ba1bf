// Rigid friction for one sphere on any number of surfaces, on the CPU or a GPU.
#pragma once

#include "contact/surface_force.hpp"

namespace trundle {
namespace rigid_contact {

inline constexpr int kSweeps = 4;

/// How the surface will move under a sphere's centre, half a step from now.
template <class T>
TRUNDLE_INLINE laws::Motion<T> ground_motion(const SurfaceVelocity<T>& after, const Vector3<T>& centre,
                                             const Vector3<T>& velocity, const Vector3<T>& normal,
                                             const T& step) {
  return {after.at(centre + (T(0.5) * step) * velocity, normal), after.spin};
}

TRUNDLE_PORTABLE inline Motion ground_motion(const SurfaceBody& surface, const Clock& clock,
                                             const Sphere& sphere, const SurfaceContact& contact) {
  if (!surface.moves) return {};
  return ground_motion(surface.after, sphere.position + contact.shift, sphere.motion.velocity, contact.normal,
                       clock.step());
}

template <class T>
struct Solution {
  Vector3<T> force, couple;
  laws::Motion<T> next;
  T stopped;  ///< 1 or 0.
};

/// One contact's friction against `free`, the motion that all other forces would leave.
template <class T>
TRUNDLE_INLINE Solution<T> solve(const laws::RollingSphere<T>& sphere, const Vector3<T>& normal,
                                 const laws::FrictionLimits<T>& limits, const laws::Motion<T>& ground,
                                 const laws::Motion<T>& free, const T& kick) {
  const laws::Motion<T> relative{free.velocity - ground.velocity, free.spin - ground.spin};
  const laws::RigidFriction<T> friction = laws::rigid_friction<T>(
      sphere, normal, relative, {kick * limits.sliding, kick * limits.rolling, kick * limits.twisting, T(0)});
  return {(T(1) / kick) * friction.sliding,
          (T(1) / kick) * friction.couple,
          {ground.velocity + dot(relative.velocity, normal) * normal + friction.left.velocity,
           ground.spin + friction.left.spin},
          select(friction.stopped, T(1), T(0))};
}

/// Returns true if the sphere has stopped.
TRUNDLE_INLINE bool take(const Solution<double>& solution, SurfaceContact& contact, Motion& motion) {
  contact.rigid_force = solution.force;
  contact.rigid_couple = solution.couple;
  motion = solution.next;
  return solution.stopped > 0;
}

/// Makes the solution a part of the contact's force, and adds it to the sphere's load.
TRUNDLE_INLINE void add_solution(SurfaceContact& contact, Load& load) {
  contact.force.lossy += contact.rigid_force;
  contact.force.couple = contact.rigid_couple;
  load.add({0, 0, contact.rigid_force, contact.rigid_couple}, contact.normal,
           laws::arm(contact.radius, contact.depth));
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
  const laws::RollingSphere<double> rolling{1 / sphere.inverse_mass, 1 / sphere.inverse_inertia,
                                            laws::arm(sphere.radius, contact.depth)};
  return take(solve(rolling, contact.normal, contact.limits, ground_motion(surface, clock, sphere, contact),
                    motion, clock.kick()),
              contact, motion);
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

}  // namespace rigid_contact

template <class Contact>
TRUNDLE_INLINE int count_rigid(std::span<Contact> contacts) {
  int count = 0;
  for (const SurfaceContact& contact : contacts) count += contact.is_rigid ? 1 : 0;
  return count;
}

/// Applies rigid friction to `next`, the motion that all other forces would leave, and adds it to `load`.
/// Returns true if the sphere neither slides, rolls nor spins any more.
template <class Contact>
TRUNDLE_INLINE bool resist_rigidly(const SurfaceBody* surfaces, const Clock& clock, const Sphere& sphere,
                                   std::span<Contact> contacts, Load& load, Motion& next) {
  using namespace rigid_contact;
  const double kick = clock.kick();
  const bool several = count_rigid(contacts) > 1;
  for (const SurfaceContact& contact : contacts) {
    if (several && contact.is_rigid) apply_last_solution(sphere, contact, kick, next);
  }
  bool stopped = false;
  const SurfaceContact* last = nullptr;
  for (int sweep = 0; sweep < (several ? kSweeps : 1); ++sweep) {
    for (SurfaceContact& contact : contacts) {
      if (!contact.is_rigid) continue;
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
    if (contact.is_rigid) add_solution(contact, load);
  }
  return stopped;
}

}  // namespace trundle
