// The laws of a contact put together: F = Fn n + elastic friction + slip damping, in N.
#pragma once

#include "laws/cohesion.hpp"
#include "laws/elastic_friction.hpp"
#include "laws/normal_damping.hpp"
#include "laws/slip_damping.hpp"

namespace trundle::laws {

/// The elastic force is kept apart, because the work of the rest is what the energy ledger counts as lost.
template <class T>
struct ContactForce {
  T elastic;         ///< Along the normal.
  T normal;          ///< The whole normal force.
  Vector3<T> lossy;  ///< Damping and friction, at the contact point.
  Vector3<T> couple;
};

/// The normal force and `slip_damping`: all but friction.
template <class T>
TRUNDLE_INLINE ContactForce<T> frictionless_contact(const ContactLaw<T>& law, const Features& features,
                                                    const Touch<T>& touch, const NormalSpring<T>& spring,
                                                    const NormalForce<T>& normal) {
  ContactForce<T> force{
      spring.force, normal.force, (normal.force - spring.force) * touch.normal, {T(0), T(0), T(0)}};
  if (features.slip_damping) force.lossy += slip_damping_force(law, touch, normal.load);
  return force;
}

/// Slows the friction springs and dashpots of a body that turns more easily than a solid ball, to that ball's
/// pace; they would otherwise outrun a step that suits the normal spring. `inertia_ratio` is I / (m r^2).
TRUNDLE_PORTABLE inline void soften_friction(double inertia_ratio, ContactLaw<double>& law,
                                             NormalSpring<double>& spring) {
  if (inertia_ratio >= 0.99 * kSolidInertiaRatio) return;
  law.shear_damping *= inertia_ratio / kSolidInertiaRatio;
  spring.shear_stiffness *= inertia_ratio / kSolidInertiaRatio;
}

/// Advances the history by `elapsed` seconds, and returns the force. The twisting spring acts as if the patch
/// were narrow enough for a lever of `widest_lever` at most.
template <class T>
TRUNDLE_INLINE ContactForce<T> elastic_contact(const ContactLaw<T>& law, const Features& features,
                                               const Touch<T>& touch, const NormalSpring<T>& spring,
                                               const T& widest_lever, const T& elapsed, History<T>& history) {
  if (features.hunt_crossley) {
    history.approach_speed = raised_approach_speed(history.approach_speed, touch.closing_speed);
  }
  const NormalForce<T> normal = normal_force(law, features, touch, spring, history.approach_speed);
  const Friction<T> friction =
      elastic_friction(features, touch, {spring.shear_stiffness, law.shear_damping * normal.dashpot},
                       friction_limits(law, features, touch, normal.load), widest_lever, elapsed, history);
  ContactForce<T> force = frictionless_contact(law, features, touch, spring, normal);
  force.lossy += friction.force;
  force.couple = friction.couple;
  return force;
}

/// For solid spheres, whose widest lever is R*.
template <class T>
TRUNDLE_INLINE ContactForce<T> elastic_contact(const ContactLaw<T>& law, const Features& features,
                                               const Touch<T>& touch, const NormalSpring<T>& spring,
                                               const T& elapsed, History<T>& history) {
  return elastic_contact(law, features, touch, spring, touch.radius, elapsed, history);
}

}  // namespace trundle::laws
