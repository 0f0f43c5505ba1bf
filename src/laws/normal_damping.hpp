// The whole normal force F = Fe + c d', in N. It is kept from pulling, except under the classic law.
//
//   Dashpot:        c = g sqrt(m* kn)    Tsuji, Tanaka and Ishida (1992)
//   Hunt-Crossley:  c = Fe D / v0        Hunt and Crossley (1975)
//
// v0 is the highest closing speed that the contact has had, and at least 1 mm/s. laws/restitution.hpp finds g
// and D from the restitution. Until that speed reaches the bounce threshold, either law gives way to the
// dashpot of the least restitution.
#pragma once

#include "laws/normal_spring.hpp"

namespace trundle::laws {

inline constexpr double kLeastApproachSpeed = 1e-3;

template <class T>
struct NormalForce {
  T force;
  T dashpot;  ///< c, in N s/m.
  T load;     ///< On friction.
};

/// v0 after a step. Without the raising, balls that touch before an impact would be glued by their dashpots.
template <class T>
TRUNDLE_INLINE T raised_approach_speed(const T& approach_speed, const T& closing_speed) {
  return max(approach_speed, closing_speed);
}

template <class T>
TRUNDLE_INLINE NormalForce<T> normal_force(const ContactLaw<T>& law, const Features& features,
                                           const Touch<T>& touch, const NormalSpring<T>& spring,
                                           const T& approach_speed) {
  const T scale = sqrt(touch.mass * spring.stiffness);
  T dashpot = law.damping * scale;
  if (features.approach_speed) {
    const T of_hunt_crossley = law.damping * (spring.force / max(approach_speed, T(kLeastApproachSpeed)));
    dashpot = select(law.is_hunt_crossley > T(0), of_hunt_crossley, dashpot);
    dashpot = select(law.bounce_threshold > approach_speed, law.dead_damping * scale, dashpot);
  }
  if (features.formula) dashpot = dashpot + spring.own_dashpot;
  const T push = spring.force + dashpot * touch.closing_speed;
  if (features.cohesion) {
    const T force = max(law.least_force, push + spring.extra_push) - spring.pull;
    return {force, dashpot, force + spring.grip};
  }
  const T force = max(law.least_force, push);
  return {force, dashpot, force};
}

}  // namespace trundle::laws
