// Looks ahead along a [force] table, for any solver, so that no step passes over what it does.
#pragma once

#include "model/forces.hpp"

namespace trundle {

/// A sphere as a formula sees it now, and how it is expected to travel.
struct Course {
  AppliedForce::Inputs inputs;
  Vec3 velocity{}, acceleration{};

  [[nodiscard]] double now() const { return inputs[AppliedForce::kTime]; }
  [[nodiscard]] AppliedForce::Inputs at(double time) const;
};

/// A stretch of time from now, in which a formula does not jump and turns through about a radian at most.
struct Outlook {
  double until;
  bool ends_in_switch = false;  ///< It jumps or bends there.
  bool is_singular = false;     ///< No stretch is short enough, as where a divisor reaches 0.
};

/// A time that is too brief to matter, but that the clock can still add. A switch is crossed in it.
inline double instant(double now, double scale) { return 1e-14 * max(now, 100 * scale); }

/// Ends the outlook where the force begins or ends. Returns true if it acts now.
bool narrow_to_window(const AppliedForce& force, double now, Outlook& outlook);

/// Shortens the outlook as the formula needs along this course. `scale` is the solver's longest step.
void narrow_to_formula(const AppliedForce& force, const Course& course, double scale, Outlook& outlook);

}  // namespace trundle
