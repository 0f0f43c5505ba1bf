// One contact between a sphere and a surface, on the CPU or a GPU.
#pragma once

#include "state/surface_body.hpp"
#include "state/surface_contact.hpp"

namespace trundle {

/// The motion of a sphere at `centre`, less that of the surface there. `velocity` is the surface's at the
/// same instant as `motion`, which is `lag` before that of `centre`.
template <class T>
TRUNDLE_INLINE laws::Motion<T> relative_motion(const SurfaceVelocity<T>& velocity, const Vector3<T>& centre,
                                               const laws::Motion<T>& motion, const Vector3<T>& normal,
                                               const T& lag) {
  return {motion.velocity - velocity.at(centre - lag * motion.velocity, normal), motion.spin - velocity.spin};
}

TRUNDLE_INLINE Motion relative_motion(const SurfaceBody& surface, const Clock& clock, const Sphere& sphere,
                                      const SurfacePlace& place) {
  if (!surface.moves) return sphere.motion;
  return relative_motion(surface.before, sphere.position + place.shift, sphere.motion, place.normal,
                         clock.lag());
}

/// The velocity of the contact along its normal, relative to the surface.
TRUNDLE_INLINE double parting_speed(const SurfaceBody& surface, const Clock& clock, const Sphere& sphere,
                                    const SurfacePlace& place) {
  const auto [velocity, spin] = relative_motion(surface, clock, sphere, place);
  return dot(velocity + cross(spin, place.offset), place.normal);
}

/// Friction is rigid in a persistent contact, if it `may_be`. Going back to springs, they start with the load
/// that it last carried, so that nothing slips.
TRUNDLE_INLINE void choose_friction(bool may_be_rigid, SurfaceContact& contact) {
  const bool is_rigid = contact.persistent && may_be_rigid;
  if (is_rigid == contact.is_rigid) return;
  contact.is_rigid = is_rigid;
  laws::History<double>& history = contact.history;
  history = {.approach_speed = history.approach_speed};
  if (is_rigid) return;
  history.sliding = contact.rigid_force;
  history.rolling = tangential(contact.rigid_couple, contact.normal) / contact.radius;
  history.twisting =
      dot(contact.rigid_couple, contact.normal) / laws::twisting_lever(contact.limits.patch, contact.radius);
  contact.rigid_force = contact.rigid_couple = {};
}

/// Contacts that push the same way, as in a cone of many facets, share the sphere's mass by their stiffness.
/// Their dashpots together then damp it as one contact's would. Sets each `inverse_mass`, given that of a
/// lone contact there.
template <class Contact>
TRUNDLE_INLINE void share_mass(std::span<Contact> contacts) {
  if (contacts.size() < 2) return;
  for (SurfaceContact& contact : contacts) {
    double others = 0;
    for (const SurfaceContact& other : contacts) {
      if (&other != &contact) others += sqrt(other.depth / contact.depth) * dot(other.normal, contact.normal);
    }
    contact.inverse_mass *= 1 + max(0.0, others);
  }
}

/// No bounce with a restitution of 0.05 or more takes this long, in radians of its own oscillation.
inline constexpr double kPersistentAge = 4 * kPi;

/// Call once the laws have set a contact's stiffness. True if it has outlasted any bounce.
template <class T>
TRUNDLE_INLINE auto age_contact(const T& stiffness, const T& inverse_mass, const T& elapsed, T& rate,
                                T& age) {
  rate = sqrt(stiffness * inverse_mass);
  age = age + rate * elapsed;
  return age > T(kPersistentAge);
}

/// What depends on how the mass of a ball or body is spread.
struct Turning {
  double rolling_friction;
  double widest_twisting_lever;
  double softening;
};

/// Sets the contact's forces, all but rigid friction, and returns its closing speed. `pair` is like a
/// PairLaw.
template <class Pair>
TRUNDLE_INLINE double evaluate_on_surface(const SurfaceBody& surface, const Clock& clock, const Pair& pair,
                                          const Turning& turning, const Sphere& sphere,
                                          SurfaceContact& contact) {
  laws::Side<double> side = sphere.side();
  side.inverse_mass = contact.inverse_mass;
  const laws::Touch<double> touch = laws::touch_of_surface(
      side, relative_motion(surface, clock, sphere, contact), contact.normal, contact.depth, clock.elapsed());
  laws::ContactLaw<double> law = pair.law;
  law.rolling_friction = turning.rolling_friction;
  const laws::ContactSetting<double> setting{
      contact.is_rigid ? laws::FrictionKind::kRigid : laws::FrictionKind::kElastic, clock.elapsed(),
      contact.seated ? 1 : contact.rate, turning.widest_twisting_lever, turning.softening};
  static_cast<laws::ContactResponse<double>&>(contact) =
      laws::evaluate(law, pair.features, touch, pair.spring(touch.radius, touch.depth, touch.closing_speed),
                     setting, contact.history);
  if (age_contact(contact.stiffness, contact.inverse_mass, clock.elapsed(), contact.rate, contact.age))
    contact.persistent = true;
  return touch.closing_speed;
}

/// Of a plain sphere's contacts together.
template <class Contact>
TRUNDLE_INLINE Load load_of(std::span<Contact> contacts) {
  Load load;
  for (const SurfaceContact& contact : contacts)
    load.add(contact.force, contact.normal, laws::arm(contact.radius, contact.depth));
  return load;
}

/// What single precision has dropped from the load that a particle's contacts gave it. A grain that touches
/// nothing else gets that back, or it could never balance its weight to the last bit.
TRUNDLE_INLINE Load lost_in_single_precision(const Load& load) {
  const auto lost = [](const Vec3& a) { return a - vector_cast<double>(vector_cast<float>(a)); };
  return {lost(load.elastic), lost(load.lossy), lost(load.torque)};
}

/// The rates at which a moving surface works on a sphere at `centre`, and loses energy that the sphere's own
/// loss leaves out.
TRUNDLE_INLINE Ledger power_of(const SurfaceBody& surface, const Vec3& centre,
                               const SurfaceContact& contact) {
  if (!surface.moves) return {};
  const Vec3 velocity = surface.now.at(centre + contact.shift + contact.lever(), contact.normal);
  const double lossy = dot(contact.force.lossy, velocity) + dot(contact.force.couple, surface.now.spin);
  return {lossy, lossy + contact.force.elastic * dot(contact.normal, velocity)};
}

/// As a SurfaceLoad.
TRUNDLE_INLINE Wrench<double> wrench_on(const SurfaceBody& surface, const Vec3& centre,
                                        const SurfaceContact& contact) {
  const Vec3 force = contact.total_force(),
             lever = centre + contact.shift + contact.lever() - surface.now.origin;
  return {-force, -cross(lever, force) - contact.force.couple};
}

}  // namespace trundle
