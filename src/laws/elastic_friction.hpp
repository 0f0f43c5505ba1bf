// Friction as a spring and a dashpot behind a slider, for impacts and for contacts between spheres:
//
//   s <- cap(s min(1, kt / kt_before) - kt u dt)        F = cap(s - ct u)
//
// s and F are in N, and cap() shortens its argument to the friction limit (Cundall and Strack, 1979).
// Scaling s down while the contact
// unloads keeps it from returning more energy than it took (Thornton, Cummins and Cleary, 2011).
//
// Sliding, rolling and twisting are this one element behind levers of 1, R* and a / sqrt(2). So u is the slip
// velocity, R* times the rolling spin, or a / sqrt(2) times the twisting spin. Behind so short a lever
// the dashpot would hardly damp a twist. Its u there is sqrt(I*/m*) times the spin, which gives a twist the
// damping ratio of a bounce.
#pragma once

#include "laws/friction_limits.hpp"

namespace trundle::laws {

template <class T>
struct FrictionSpring {
  T stiffness;  ///< kt, in N/m.
  T dashpot;    ///< ct, in N s/m.
};

template <class T>
struct Friction {
  Vector3<T> force;   ///< At the contact point.
  Vector3<T> couple;  ///< From rolling and twisting.
};

// Keeps 0/0 out of the quotients below; far under any force or length, and a normal number in single
// precision.
inline constexpr double kTiny = 1e-35;
// sqrt(I*/m*) / R* for two like solid spheres: sqrt(8/5).
inline constexpr double kGyrationInRadii = 1.2649110640673518;

template <class T>
TRUNDLE_INLINE Vector3<T> cap(const Vector3<T>& force, const T& limit) {
  return min(T(1), limit / max(length(force), T(kTiny))) * force;
}

template <class T>
TRUNDLE_INLINE T cap(const T& force, const T& limit) {
  return max(-limit, min(force, limit));
}

/// Last step's spring, laid in this step's tangent plane, turned with the contact, and scaled by `kept`.
template <class T>
TRUNDLE_INLINE Vector3<T> carried(const Vector3<T>& spring, const Touch<T>& touch, const T& kept) {
  const T cosine = T(1) - T(0.5) * touch.twirl * touch.twirl;
  return (kept * cosine) * tangential(spring, touch.normal) +
         (kept * touch.twirl) * cross(touch.normal, spring);
}

/// In single precision kt flickers with the rounding of the depth. Every dip would shorten the spring, and a
/// heap would creep; so there the remembered kt follows a fall only once that is beyond such noise.
template <class T>
TRUNDLE_INLINE T remembered_stiffness(const T& before, const T& now, const Touch<T>& touch) {
  if constexpr (kIsSingle<T>) {
    const T rounding = T(0x1p-20) * touch.radius;
    return max(now, min(before, now + now * (rounding / (touch.depth + T(16) * rounding))));
  }
  return now;
}

/// A very wide patch would make the twisting spring too quick for the step.
template <class T>
TRUNDLE_INLINE T twisting_lever(const T& patch, const T& widest) {
  return max(min(T(1 / std::numbers::sqrt2) * patch, widest), T(kTiny));
}

/// Advances one element whose spring has been carried over, and returns its force. V is T or a vector of T.
template <class V, class T>
TRUNDLE_INLINE V slider_force(V& spring, const V& rate, const T& stretch, const T& dashpot, const T& limit) {
  spring = cap(spring - stretch * rate, limit);
  return cap(spring - dashpot * rate, limit);
}

template <class T>
TRUNDLE_INLINE Friction<T> elastic_friction(const Features& features, const Touch<T>& touch,
                                            const FrictionSpring<T>& spring, const FrictionLimits<T>& limits,
                                            const T& widest_lever, const T& elapsed, History<T>& history) {
  const T remembered = remembered_stiffness(history.shear_stiffness, spring.stiffness, touch);
  const T kept = remembered / max(max(history.shear_stiffness, remembered), T(kTiny));
  const T stretch = spring.stiffness * elapsed;
  const T twist = dot(touch.spin, touch.normal);
  history.shear_stiffness = remembered;
  history.sliding = carried(history.sliding, touch, kept);
  Friction<T> friction{slider_force(history.sliding, touch.slip, stretch, spring.dashpot, limits.sliding),
                       {T(0), T(0), T(0)}};
  if (features.rolling) {
    const Vector3<T> rate = touch.radius * (touch.spin - twist * touch.normal);
    history.rolling = carried(history.rolling, touch, kept);
    friction.couple = touch.radius * slider_force(history.rolling, rate, stretch, spring.dashpot,
                                                  limits.rolling / touch.radius);
  }
  if (features.twisting) {
    const T lever = twisting_lever(limits.patch, widest_lever);
    const T limit = limits.twisting / lever;
    history.twisting = cap(kept * history.twisting - stretch * (lever * twist), limit);
    const T gyration = T(kGyrationInRadii) * min(widest_lever, touch.radius);
    const T force = cap(history.twisting - spring.dashpot * (gyration * twist), limit);
    friction.couple += (lever * force) * touch.normal;
  }
  return friction;
}

/// The energy in a contact's friction springs, in J.
TRUNDLE_PORTABLE inline double friction_energy(const History<double>& history) {
  const double squares =
      length_squared(history.sliding) + length_squared(history.rolling) + square(history.twisting);
  return 0.5 * squares / max(history.shear_stiffness, kTiny);
}

}  // namespace trundle::laws
