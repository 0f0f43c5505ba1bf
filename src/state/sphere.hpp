// One sphere in the middle of a step, ball or grain alike, and the sums that a step keeps over all of them.
#pragma once

#include "laws/evaluate.hpp"
#include "laws/rigid_friction.hpp"
#include "model/model.hpp"
#include "state/clock.hpp"
#include "trundle/results.hpp"

namespace trundle {

inline Vector to_public(const Vec3& a) { return {a.x, a.y, a.z}; }
inline Vec3 from_public(const Vector& a) { return {a[0], a[1], a[2]}; }

using Motion = laws::Motion<double>;

/// Springs never stop anything exactly, and a body rocks ever less. Below this speed, in m/s, they are
/// reported at rest. It has no effect on the motion.
inline constexpr double kStill = 1e-9;

struct Sphere {
  Vec3 position;
  Motion motion;  ///< Before the coming kick.
  double radius;
  double inverse_mass;  ///< This and the next are 0 for a fixed sphere.
  double inverse_inertia;
  MaterialIndex material;

  [[nodiscard]] TRUNDLE_PORTABLE laws::Side<double> side() const {
    return {motion.velocity, motion.spin, radius, inverse_mass};
  }
  /// I / (m r^2).
  [[nodiscard]] TRUNDLE_PORTABLE double inertia_ratio() const {
    return inverse_inertia == 0 ? kInfinity : inverse_mass / (inverse_inertia * square(radius));
  }
};

template <class T>
TRUNDLE_INLINE T solid_inverse_inertia(const T& inverse_mass, const T& radius) {
  return inverse_mass / (T(laws::kSolidInertiaRatio) * radius * radius);
}

/// From a row of Particles.
TRUNDLE_PORTABLE inline Sphere sphere_of(const Quad<double>& position, const Quad<double>& velocity,
                                         const Quad<double>& spin) {
  const double radius = position.w, inverse_mass = velocity.w;
  return {position.xyz,
          {velocity.xyz, spin.xyz},
          radius,
          inverse_mass,
          radius > 0 ? solid_inverse_inertia(inverse_mass, radius) : 0,
          static_cast<MaterialIndex>(spin.w)};
}

TRUNDLE_PORTABLE inline double depth_between(const PeriodicCell& cell, const Sphere& a, const Sphere& b) {
  return max(0.0, a.radius + b.radius - length(cell.shortest(a.position - b.position)));
}

/// The forces on a sphere, gravity aside. The work of `lossy` and `torque` is what the ledger counts as lost.
struct Load {
  Vec3 elastic{}, lossy{}, torque{};

  /// A contact's force, which acts `arm` from the centre, against `normal`.
  TRUNDLE_PORTABLE void add(const laws::ContactForce<double>& force, const Vec3& normal, double arm) {
    elastic += force.elastic * normal;
    lossy += force.lossy;
    torque += force.couple - arm * cross(normal, force.lossy);
  }

  TRUNDLE_PORTABLE Load& operator+=(const Load& more) {
    return *this = {elastic + more.elastic, lossy + more.lossy, torque + more.torque};
  }

  /// The energy lost while the motion goes from `before` to `after` in `duration`.
  [[nodiscard]] TRUNDLE_PORTABLE double loss(const Motion& before, const Motion& after,
                                             double duration) const {
    return -0.5 * duration *
           (dot(lossy, before.velocity + after.velocity) + dot(torque, before.spin + after.spin));
  }
};

/// A contact's force on its other side, for which the normal is reversed.
inline laws::ContactForce<double> reaction_to(const laws::ContactForce<double>& force) {
  return {force.elastic, force.normal, -force.lossy, -force.couple};
}

template <class T>
struct Wrench {
  Vector3<T> force{}, torque{};

  TRUNDLE_PORTABLE void include(const Wrench& other) { *this = {force + other.force, torque + other.torque}; }
};

template <class T>
TRUNDLE_INLINE laws::Motion<T> kicked(const laws::Motion<T>& motion, const T& inverse_mass,
                                      const T& inverse_inertia, const Wrench<T>& load,
                                      const Vector3<T>& gravity, const T& duration) {
  return {motion.velocity + duration * (inverse_mass * load.force + gravity),
          motion.spin + (duration * inverse_inertia) * load.torque};
}

TRUNDLE_PORTABLE inline Motion kicked(const Sphere& sphere, const Load& load, const Vec3& gravity,
                                      double duration) {
  if (sphere.inverse_mass == 0) return sphere.motion;
  return kicked<double>(sphere.motion, sphere.inverse_mass, sphere.inverse_inertia,
                        {load.elastic + load.lossy, load.torque}, gravity, duration);
}

TRUNDLE_PORTABLE inline Motion between(const Motion& before, const Motion& after, double share) {
  return {before.velocity + share * (after.velocity - before.velocity),
          before.spin + share * (after.spin - before.spin)};
}

/// Energy that has left and come in, or the rates at which it does.
struct Ledger {
  double dissipated = 0, work = 0;

  TRUNDLE_PORTABLE void add(const Ledger& other, double factor = 1) {
    dissipated += factor * other.dissipated;
    work += factor * other.work;
  }
};

/// The velocities of a step, from which follows how fast any gap can close.
struct Speeds {
  Bounds velocities;
  double top_squared = 0;

  TRUNDLE_PORTABLE void include(const Speeds& other) {
    velocities.include(other.velocities);
    top_squared = max(top_squared, other.top_squared);
  }
  [[nodiscard]] double top() const { return sqrt(top_squared); }
  [[nodiscard]] double top_relative() const {
    return velocities.empty() ? 0 : sqrt(min(4 * top_squared, length_squared(velocities.size())));
  }
};

/// How hard the contacts of a step press, and how quick they are.
struct StiffnessRate {
  double quickest = 0;     ///< The highest kn/m*, in 1/s^2.
  bool collapsed = false;  ///< Some sphere's centre has reached what it touches.

  TRUNDLE_PORTABLE void include(const StiffnessRate& other) {
    quickest = max(quickest, other.quickest);
    collapsed = collapsed || other.collapsed;
  }
};

/// A sphere whose centre has reached another sphere or a surface, by their names in a message.
struct Collapse {
  std::string sphere, other;
};

/// Counts one contact. The work that stretched its friction springs was booked as lost, but is not yet.
TRUNDLE_PORTABLE inline void add_contact(double normal_energy, const laws::History<double>& history,
                                         Totals& totals, double weight = 1) {
  const double in_friction_springs = weight * laws::friction_energy(history);
  ++totals.contacts;
  totals.elastic += weight * normal_energy + in_friction_springs;
  totals.dissipated -= in_friction_springs;
}

/// Goes with `add_contact`. `radius` is the smaller of the two.
TRUNDLE_PORTABLE inline void add_overlap(double depth, double radius, Totals& totals) {
  if (depth <= 0) return;
  totals.summed_overlap += depth / radius;
  totals.deepest_overlap = max(totals.deepest_overlap, depth / radius);
}

/// Counts one sphere, which moves as `now`. Taking it back into a periodic cell against gravity is work.
TRUNDLE_PORTABLE inline void add_sphere(const PeriodicCell& cell, const Vec3& gravity, const Sphere& sphere,
                                        const Motion& now, Totals& totals) {
  ++totals.spheres;
  if (sphere.inverse_mass == 0) return;
  const Vec3 wrapped = cell.wrap(sphere.position), weight = gravity / sphere.inverse_mass;
  totals.kinetic += 0.5 * length_squared(now.velocity) / sphere.inverse_mass;
  if (sphere.inverse_inertia > 0) totals.kinetic += 0.5 * length_squared(now.spin) / sphere.inverse_inertia;
  totals.potential -= dot(weight, wrapped);
  totals.work -= dot(weight, wrapped - sphere.position);
}

inline void add_sphere(const World& world, const Sphere& sphere, const Motion& now, Totals& totals) {
  add_sphere(world.cell, world.gravity, sphere, now, totals);
}

/// What stays as it was at the start.
inline double balance(const Totals& totals) {
  return totals.kinetic + totals.potential + totals.elastic + totals.dissipated - totals.work;
}

TRUNDLE_PORTABLE inline void add_totals(const Totals& part, Totals& totals) {
  totals.spheres += part.spheres;
  totals.contacts += part.contacts;
  totals.kinetic += part.kinetic;
  totals.potential += part.potential;
  totals.elastic += part.elastic;
  totals.dissipated += part.dissipated;
  totals.work += part.work;
  totals.summed_overlap += part.summed_overlap;
  totals.deepest_overlap = max(totals.deepest_overlap, part.deepest_overlap);
}

}  // namespace trundle
