// The most that friction can give under a normal force N. The limits are round: no direction is special.
//
//   Sliding:   force   mu N                    Coulomb
//   Rolling:   torque  mu_r R* N               Ai, Chen, Rotter and Ooi (2011)
//   Twisting:  torque  (3 pi / 16) a mu_t N    Coulomb friction summed over Hertz's pressure, as in Gazebo
//
// a is the radius of Hertz's patch, or a fixed radius, or sqrt(R d) for a given surface radius R.
#pragma once

#include "laws/normal_spring.hpp"

namespace trundle::laws {

template <class T>
struct FrictionLimits {
  T sliding;   ///< N.
  T rolling;   ///< N m.
  T twisting;  ///< N m.
  T patch;     ///< a, in m.
};

template <class T>
TRUNDLE_INLINE FrictionLimits<T> friction_limits(const ContactLaw<T>& law, const Features& features,
                                                 const Touch<T>& touch, const T& normal_force) {
  const T load = abs(normal_force);
  FrictionLimits<T> limits{law.friction * load, law.rolling_friction * touch.radius * load, T(0), T(0)};
  if (features.twisting) {
    if (features.own_patch) {
      const T radius = select(law.surface_radius > T(0), law.surface_radius, touch.radius);
      limits.patch = select(law.patch_radius > T(0), law.patch_radius, hertz_patch(radius, touch.depth));
    } else {
      limits.patch = hertz_patch(touch.radius, touch.depth);
    }
    limits.twisting = T(3 * kPi / 16) * law.twisting_friction * limits.patch * load;
  }
  return limits;
}

/// The rolling friction at which a ball on level ground slows by `rolling_resistance` times gravity.
/// `inertia_ratio` is I / (m r^2).
inline double rolling_friction_from_resistance(double rolling_resistance, double inertia_ratio) {
  return rolling_resistance * (1 + inertia_ratio);
}

inline constexpr double kSolidInertiaRatio = 0.4;

}  // namespace trundle::laws
