// The one assembly of a contact, for every solver and backend: F = Fn n + friction + slip damping, in N.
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

template <class T>
struct ContactResponse {
  ContactForce<T> force;
  FrictionLimits<T> limits;
  T stiffness;  ///< kn.
};

enum class FrictionKind {
  kElastic,  ///< Springs behind sliders.
  kRigid,    ///< Left out of the force: the caller solves for it, within the limits.
  kNone,     ///< For an integrator that tries many states, so the history stays as it is.
};

/// What the laws need to know of the two sides and the step, beyond the Touch.
template <class T>
struct ContactSetting {
  FrictionKind friction;
  T elapsed;           ///< Since the history was last advanced, in s.
  T stiffness_before;  ///< Any number above 0 if a bond of cohesion had formed by then.
  T widest_lever;      ///< Of the twisting spring; R* for solid spheres.
  T softening;         ///< From `friction_softening`.
};

/// The factor that slows the friction springs and dashpots of a body that turns more easily than a solid
/// ball, to that ball's pace; they would otherwise outrun a step that suits the normal spring.
/// `inertia_ratio` is I / (m r^2).
TRUNDLE_PORTABLE inline double friction_softening(double inertia_ratio) {
  return inertia_ratio >= 0.99 * kSolidInertiaRatio ? 1 : inertia_ratio / kSolidInertiaRatio;
}

/// Advances the history, and returns the force. `spring` is Hertz's, the linear one or a user's.
template <class T>
TRUNDLE_INLINE ContactResponse<T> evaluate(const ContactLaw<T>& law, const Features& features,
                                           const Touch<T>& touch, NormalSpring<T> spring,
                                           const ContactSetting<T>& setting, History<T>& history) {
  const Vector3<T> zero{T(0), T(0), T(0)};
  if (features.cohesion) [[unlikely]] {
    add_cohesion(law, touch, setting.stiffness_before, spring);
  }
  if (features.approach_speed && setting.friction != FrictionKind::kNone)
    history.approach_speed = raised_approach_speed(history.approach_speed, touch.closing_speed);
  const NormalForce<T> normal = normal_force(law, features, touch, spring, history.approach_speed);
  const FrictionLimits<T> limits = friction_limits(law, features, touch, normal.load);
  ContactForce<T> force{spring.force, normal.force, (normal.force - spring.force) * touch.normal, zero};
  if (features.slip_damping) force.lossy += slip_damping_force(law, touch, normal.load);
  if (setting.friction == FrictionKind::kElastic) {
    const FrictionSpring<T> element{setting.softening * spring.shear_stiffness,
                                    setting.softening * law.shear_damping * normal.dashpot};
    const Friction<T> friction =
        elastic_friction(features, touch, element, limits, setting.widest_lever, setting.elapsed, history);
    force.lossy += friction.force;
    force.couple = friction.couple;
  }
  return {force, limits, spring.stiffness};
}

/// Elastic friction between two solid spheres.
template <class T>
TRUNDLE_INLINE ContactSetting<T> between_spheres(const Touch<T>& touch, const T& elapsed,
                                                 const History<T>& history) {
  return {FrictionKind::kElastic, elapsed, history.shear_stiffness, touch.radius, T(1)};
}

}  // namespace trundle::laws
