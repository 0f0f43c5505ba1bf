// A walker controls its turn rate w and its forward speed v. The side force follows from them, so nothing is
// divided by speed and a walker who stands can still turn (W. T. Powers, 1999).
//
//   w = gain * wrap(bearing of the way - heading - the set bearing + veer), limited   rad/s
//   v' = (pace - v) / relaxation                                                      m/s^2
//   side force = m v w                                                                N
//
// The veer avoids others. It is found from the direction of the way and not from the heading, and by default
// is under a right angle, so no heading is a trap. Angles count anticlockwise, seen from above.
#pragma once

#include <algorithm>

#include "core/math/scalar.hpp"
#include "laws/walking_keys.hpp"

namespace trundle::laws {

/// What a walker knows at one time. Bearings count from its heading.
struct Senses {
  double goal_bearing = 0;  ///< Of the first stretch of its way.
  double distance = 0;      ///< To the goal, along the way.
  double way_left = 0;      ///< Before it must stand. Infinite on the way to an outlet.
  double speed = 0;
  double free_speed = 0;
  double delay = 0;  ///< The time since it last made progress.
};

/// Of something `ahead` metres in front, at the squared distance `squared`: cos(bearing) / (1 + (d /
/// space)^2).
template <class T>
TRUNDLE_INLINE T proximity(const T& ahead, const T& squared, const T& space_squared) {
  return max(ahead, T(0)) * space_squared / (sqrt(squared) * (space_squared + squared));
}

/// On the goal itself the bearing is noise, so the error fades out over the last of the way.
inline double heading_error(const WalkingLaw& law, const Senses& senses, const Outlook& outlook) {
  constexpr double kOnTheSpot = 0.03;  // m.
  const double error = senses.goal_bearing - law.bearing + outlook.veer;
  return std::clamp(senses.distance / kOnTheSpot - 1, 0.0, 1.0) *
         (abs(error) <= kPi ? error : std::remainder(error, 2 * kPi));
}

/// The mean over a step, in which the error falls exponentially. To hold a bearing other than 0 the walker
/// must keep turning as the goal goes by; that rate is added, or else its circle would widen into a spiral.
inline double turn_rate(const WalkingLaw& law, const Senses& senses, double error, double step) {
  constexpr double kTightestCircle = 0.1;
  const double circling =
      law.bearing == 0 ? 0 : senses.speed * std::sin(law.bearing) / max(senses.distance, kTightestCircle);
  return error * law.turn_gain / (1 + 0.5 * law.turn_gain * step) + circling;
}

/// The share of the free speed that is left among `density` people a square metre: Weidmann's curve (1993),
/// but for a shuffle that keeps a crush from freezing.
inline double share_of_speed(double density) {
  constexpr double kRate = 1.913, kJam = 5.4, kShuffle = 0.1;
  return density < 0.05 ? 1 : max(kShuffle, 1 - std::exp(-kRate * (1 / density - 1 / kJam)));
}

/// The speed that the walker wants. Those whom it need not give way to it nudges, and the harder the longer
/// it is held up. It steps back from a gap below 0.
inline double pace(const WalkingLaw& law, const Senses& senses, const Outlook& outlook) {
  constexpr double kNudge = 0.2, kPatience = 2, kAnger = 10;  // A share of the free speed, s and s.
  const double nudge = senses.free_speed * min(1.0, kNudge + max(0.0, senses.delay - kPatience) / kAnger);
  if (outlook.gap < 0) return max(-senses.free_speed, outlook.gap / law.headway);
  const double in_crowd =
      max(senses.free_speed * share_of_speed(outlook.density), senses.delay > kPatience ? nudge : 0.0);
  return max(0.0, min(min(in_crowd, senses.way_left / law.approach_time),
                      min(outlook.gap / law.headway, max(nudge, outlook.gap_to_any / law.headway))));
}

/// The share of the pace that it keeps with a heading error: it turns round before it walks on.
inline double share_while_turning(double error) {
  const double x = std::clamp(2 - abs(error) / (kPi / 4), 0.0, 1.0);
  return x * x * (3 - 2 * x);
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
