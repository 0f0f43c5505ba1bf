// The step of a scene with grains, which follows the speeds and stiffnesses that occur.
#pragma once

#include "state/state.hpp"

namespace trundle {

/// How quickly things happen in one step.
struct Pace {
  double pair_speed, surface_speed;  ///< The fastest that two spheres can meet, and a sphere and a surface.
  double quickest;                   ///< The highest kn/m* of any contact, in 1/s^2.
};

/// Fits the coming step to the pace, within the plan's limits. It shortens at once, and lengthens only at
/// round times, at which it arrives exactly. So neither the outputs nor a later end have any say. Returns
/// true if the step has changed.
bool follow_pace(const Model& model, const Pace& pace, State& state);

}  // namespace trundle
