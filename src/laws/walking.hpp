// A walker controls its turn rate w and its forward speed v. The side force follows from them, so nothing is
// divided by speed and a walker who stands can still turn (W. T. Powers, 1999).
//
//   w = gain * wrap(bearing of the goal - heading - reference), limited      rad/s
//   reference = the set bearing + avoidance * (L - R), the last part limited rad
//   v' = (pace - v) / relaxation                                             m/s^2
//   side force = m v w                                                       N
//
// L and R sum the proximity of what is ahead to the left and right. Angles count anticlockwise, seen from
// above.
#pragma once

#include <algorithm>

#include "core/math/scalar.hpp"

namespace trundle::laws {

struct WalkingLaw {
  double speed = 1.34;  ///< m/s. The mean free speed in Weidmann's survey (1993).
  double stand_off = 0.3;
  double bearing = 0;
  double turn_gain = 4;   ///< 1/s.
  double turn_limit = 4;  ///< rad/s.
  double relaxation = 0.5;
  double approach_time = 1.5;
  double headway = 0.5;  ///< s.
  double avoidance = 4;  ///< rad for a proximity of 1.
  double avoidance_limit = 1;
  double personal_space = 0.5;  ///< m. The distance at which proximity has fallen to a half.
  double sight = 3;
};

/// What a walker knows at one time. Bearings count from its heading.
struct Senses {
  double goal_bearing = 0;
  double distance = 0;  ///< To the goal, along the route.
  double left = 0, right = 0;
  double gap = 0;  ///< The clearance to the nearest walker that it must give way to.
  double speed = 0;
};

/// Of something `ahead` metres in front, at the squared distance `squared`: cos(bearing) / (1 + (d /
/// space)^2).
template <class T>
TRUNDLE_INLINE T proximity(const T& ahead, const T& squared, const T& space_squared) {
  return max(ahead, T(0)) * space_squared / (sqrt(squared) * (space_squared + squared));
}

inline double heading_error(const WalkingLaw& law, const Senses& senses) {
  const double shift =
      std::clamp(law.avoidance * (senses.left - senses.right), -law.avoidance_limit, law.avoidance_limit);
  const double error = senses.goal_bearing - law.bearing - shift;
  return abs(error) <= kPi ? error : std::remainder(error, 2 * kPi);
}

/// The mean over a step, in which the error falls exponentially. To hold a bearing other than 0 the walker
/// must keep turning as the goal goes by; that rate is added, or else its circle would widen into a spiral.
inline double turn_rate(const WalkingLaw& law, const Senses& senses, double error, double step) {
  constexpr double kTightestCircle = 0.1;
  const double circling =
      law.bearing == 0 ? 0 : senses.speed * std::sin(law.bearing) / max(senses.distance, kTightestCircle);
  return error * law.turn_gain / (1 + 0.5 * law.turn_gain * step) + circling;
}

/// The speed that the walker wants.
inline double pace(const WalkingLaw& law, const Senses& senses) {
  return max(0.0, min(law.speed,
                      min((senses.distance - law.stand_off) / law.approach_time, senses.gap / law.headway)));
}

/// The share of a difference in speed that is left after `duration`; second order, and never negative.
inline double left_after(const WalkingLaw& law, double duration) {
  const double x = duration / law.relaxation;
  return 1 / (1 + x + 0.5 * x * x);
}

inline double forward_force(const WalkingLaw& law, double mass, double speed, double wanted) {
  return mass * (wanted - speed) / law.relaxation;
}

/// To the left.
inline double side_force(double mass, double speed, double turn_rate) { return mass * speed * turn_rate; }

}  // namespace trundle::laws
