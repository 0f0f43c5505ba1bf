// Friction in a lasting contact between a sphere and a surface. Of all the impulses within the friction
// limits times the step, the sphere gets those that leave it least kinetic energy relative to the surface
// (the principle of maximum dissipation: Moreau, 1988). So friction stops a sphere exactly, and never
// reverses it.
//
//   m v' = m v + J        I w' = I w - r n x J + L + T n
//
// J (N s) and L (N m s) lie along the surface, T is about its normal n, and r is the arm of the contact.
#pragma once

#include <utility>

#include "laws/elastic_friction.hpp"

namespace trundle::laws {

template <class T>
struct RollingSphere {
  T mass;
  T inertia;
  T arm;
};

template <class T>
struct RigidFriction {
  Vector3<T> sliding;  ///< J.
  Vector3<T> couple;   ///< L + T n.
  Motion<T> left;      ///< What is left of the relative motion along the surface, and of the relative spin.
  decltype(std::declval<T>() < std::declval<T>()) stopped;  ///< Nothing is left.
};

namespace rigid {

// Sliding and rolling alone; `motion` lies along the surface.
template <class T>
TRUNDLE_INLINE RigidFriction<T> slide_and_roll(const RollingSphere<T>& sphere, const Vector3<T>& n,
                                               const Motion<T>& motion, const T& sliding_limit,
                                               const T& rolling_limit) {
  const auto [mass, inertia, arm] = sphere;
  const Vector3<T> zero{T(0), T(0), T(0)};
  // J does not change the angular momentum about the contact point, so without slip L alone decides.
  const Vector3<T> momentum = inertia * motion.spin + (mass * arm) * cross(n, motion.velocity);
  const T size = length(momentum);
  const auto stops = size <= rolling_limit;
  const Vector3<T> rolling_if_gripped = select(stops, -momentum, (-rolling_limit / size) * momentum);
  const Vector3<T> spin_if_gripped =
      select(stops, zero, (T(1) / (inertia + mass * arm * arm)) * (momentum + rolling_if_gripped));
  const Vector3<T> velocity = select(stops, zero, arm * cross(spin_if_gripped, n));
  const Vector3<T> gripping = mass * (velocity - motion.velocity);
  const auto grips = length_squared(gripping) <= square(sliding_limit);
  if (all_lanes(grips)) return {gripping, rolling_if_gripped, {velocity, spin_if_gripped}, stops};

  // It slides. Each impulse in turn does its best against the other; J is at its limit, so few rounds do.
  const T slip_mass = T(1) / (T(1) / mass + arm * arm / inertia);
  const Vector3<T> slip = motion.velocity + arm * cross(n, motion.spin);
  Vector3<T> sliding = gripping, rolling = rolling_if_gripped, own_momentum = zero;
  for (int round = 0; round < 4; ++round) {
    sliding = cap((-slip_mass) * (slip + (arm / inertia) * cross(n, rolling)), sliding_limit);
    own_momentum = inertia * motion.spin - arm * cross(n, sliding);
    rolling = cap(-own_momentum, rolling_limit);
  }
  return {select(grips, gripping, sliding),
          select(grips, rolling_if_gripped, rolling),
          {select(grips, velocity, motion.velocity + (T(1) / mass) * sliding),
           select(grips, spin_if_gripped, (T(1) / inertia) * (own_momentum + rolling))},
          both(grips, stops)};
}

}  // namespace rigid

/// `motion` is the sphere's, relative to the surface, as it would be without friction. `limits` are impulses.
template <class T>
TRUNDLE_INLINE RigidFriction<T> rigid_friction(const RollingSphere<T>& sphere, const Vector3<T>& n,
                                               const Motion<T>& motion, const FrictionLimits<T>& limits) {
  const T twist = dot(motion.spin, n);
  RigidFriction<T> friction = rigid::slide_and_roll(
      sphere, n, {tangential(motion.velocity, n), motion.spin - twist * n}, limits.sliding, limits.rolling);
  const T twisting = cap(-sphere.inertia * twist, limits.twisting);
  friction.couple += twisting * n;
  const auto holds = abs(sphere.inertia * twist) <= limits.twisting;
  friction.left.spin =
      select(holds, friction.left.spin, friction.left.spin + (twist + twisting / sphere.inertia) * n);
  friction.stopped = both(friction.stopped, holds);
  return friction;
}

}  // namespace trundle::laws
