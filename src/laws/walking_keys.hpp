#pragma once

namespace trundle::laws {

/// The numbers in the law of walking.hpp.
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

/// What a walker saw of the others when it last looked round.
struct Outlook {
  double veer = 0;             ///< The angle by which it avoids them.
  double density = 0;          ///< Of those ahead, in people of the usual size a square metre.
  double gap = 0;              ///< The clearance to the nearest walker that it must give way to.
  double gap_to_any = 0;       ///< And to the nearest of all, whom it may push.
  double left = 0, right = 0;  ///< Proximities, about its heading. Only a user's laws need them.
};

}  // namespace trundle::laws
