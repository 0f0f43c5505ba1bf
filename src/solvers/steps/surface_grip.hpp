// One contact between a sphere and a surface, on the CPU or a GPU.
#pragma once

#include "solvers/steps/placement.hpp"
#include "solvers/steps/sphere.hpp"

namespace trundle {

/// Where a sphere or a body touches a surface.
struct SurfacePlace {
  std::uint32_t surface = 0;
  Vec3 shift{};  ///< As a Face's.
  Vec3 normal{};
  double depth = 0;
  double radius = 0;  ///< This and the next two are as a SurfaceTouch's.
  Vec3 offset{};
  double weight = 1;

  /// From the centre to the point at which the contact acts.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 lever() const { return offset - laws::arm(radius, depth) * normal; }

  TRUNDLE_PORTABLE void move_to(const SurfaceTouch& touch) {
    *this = {touch.face->surface, touch.face->shift, touch.normal, touch.depth,
             touch.radius,        touch.offset,      touch.weight};
  }
};

/// What a contact there remembers, and the forces that it gives.
struct SurfaceContact : SurfacePlace {
  double rate = 0;          ///< sqrt(kn/m).
  double age = 0;           ///< The sum of `rate` times the step.
  bool persistent = false;  ///< Friction is rigid, not elastic.
  bool seated = false;      ///< It was there at the start, and so is no impact.
  laws::History<double> history{};
  laws::ContactForce<double> force{};
  laws::FrictionLimits<double> limits{};
  Vec3 rigid_force{}, rigid_couple{};  ///< The last solution, from which the next starts.

  /// On the sphere.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 total_force() const { return force.elastic * normal + force.lossy; }

  [[nodiscard]] TRUNDLE_PORTABLE StiffnessRate stiffness_rate() const {
    // A triangle has no inside, so a centre must be caught just before it passes through.
    constexpr double kCollapsedDepth = 0.9;
    return {square(rate), depth > kCollapsedDepth * radius};
  }
};

/// The velocity of the centre and the spin, relative to the surface, at the instant of the sphere's own
/// velocity.
TRUNDLE_INLINE Motion relative_motion(const SurfaceBody& surface, const Clock& clock, const Sphere& sphere,
                                      const SurfacePlace& contact) {
  if (!surface.moves) return sphere.motion;
  const Vec3 centre = sphere.position + contact.shift - clock.lag() * sphere.motion.velocity;
  return {sphere.motion.velocity - surface.velocity_at(SurfaceBody::kBefore, centre, contact.normal),
          sphere.motion.spin - surface.spin};
}

TRUNDLE_INLINE laws::Touch<double> touch_of(const SurfaceBody& surface, const Clock& clock,
                                            const Sphere& sphere, const SurfacePlace& contact) {
  const auto [velocity, spin] = relative_motion(surface, clock, sphere, contact);
  const Vec3& normal = contact.normal;
  const double parting = dot(velocity, normal);
  return {.normal = normal,
          .depth = contact.depth,
          .closing_speed = -parting,
          .slip = velocity - parting * normal + laws::arm(sphere.radius, contact.depth) * cross(normal, spin),
          .spin = spin,
          .radius = sphere.radius,
          .mass = 1 / sphere.inverse_mass,
          .twirl = clock.elapsed() * dot(sphere.motion.spin - 0.5 * spin, normal)};
}

/// What depends on how the mass of a ball or body is spread.
struct Turning {
  double rolling_friction;
  double widest_twisting_lever;
};

/// Sets the contact's forces, all but rigid friction, and returns its closing speed. `pair` is like a
/// PairLaw.
template <class Pair>
TRUNDLE_INLINE double press(const SurfaceBody& surface, const Clock& clock, const Pair& pair,
                            const Turning& turning, const Sphere& sphere, SurfaceContact& contact) {
  // No bounce with a restitution of 0.05 or more takes this long, in radians of its own oscillation.
  constexpr double kPersistentAge = 4 * kPi;
  const laws::Touch<double> touch = touch_of(surface, clock, sphere, contact);
  laws::NormalSpring<double> spring = pair.spring(touch.radius, touch.depth, touch.closing_speed);
  if (pair.features.cohesion) laws::add_cohesion(pair.law, touch, contact.seated ? 1 : contact.rate, spring);
  contact.rate = sqrt(spring.stiffness * sphere.inverse_mass);
  contact.age += contact.rate * clock.elapsed();
  contact.persistent = contact.persistent || contact.age > kPersistentAge;

  laws::ContactLaw<double> law = pair.law;
  law.rolling_friction = turning.rolling_friction;
  if (contact.persistent) {
    contact.history = {.approach_speed =
                           laws::raised_approach_speed(contact.history.approach_speed, touch.closing_speed)};
    const auto normal = laws::normal_force(law, pair.features, touch, spring, contact.history.approach_speed);
    contact.force = laws::frictionless_contact(law, pair.features, touch, spring, normal);
    contact.limits = laws::friction_limits(law, pair.features, touch, normal.load);
  } else {
    laws::soften_friction(sphere.inertia_ratio(), law, spring);
    contact.force = laws::elastic_contact(law, pair.features, touch, spring, turning.widest_twisting_lever,
                                          clock.elapsed(), contact.history);
  }
  return touch.closing_speed;
}

/// The rates at which a moving surface works on the sphere, and loses energy that the sphere's own loss
/// leaves out.
TRUNDLE_INLINE Ledger power_of(const SurfaceBody& surface, const Sphere& sphere,
                               const SurfaceContact& contact) {
  if (!surface.moves) return {};
  const Vec3 velocity = surface.velocity_at(
      SurfaceBody::kNow, sphere.position + contact.shift + contact.lever(), contact.normal);
  const double lossy = dot(contact.force.lossy, velocity) + dot(contact.force.couple, surface.spin);
  return {lossy, lossy + contact.force.elastic * dot(contact.normal, velocity)};
}

/// As a SurfaceLoad.
struct Wrench {
  Vec3 force{}, torque{};

  TRUNDLE_PORTABLE void include(const Wrench& other) { *this = {force + other.force, torque + other.torque}; }
};

TRUNDLE_INLINE Wrench wrench_on(const SurfaceBody& surface, const Vec3& centre,
                                const SurfaceContact& contact) {
  const Vec3 force = contact.total_force(),
             lever = centre + contact.shift + contact.lever() - surface.pose.position;
  return {-force, -cross(lever, force) - contact.force.couple};
}

inline void add_wrench(const Wrench& wrench, SurfaceLoad& load) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    load.force[axis] += wrench.force[axis];
    load.torque[axis] += wrench.torque[axis];
  }
}

}  // namespace trundle
