// The step that follows what occurs: the speeds and stiffnesses among grains, and users' forces.
#pragma once

#include "state/state.hpp"

namespace trundle {

/// The most by which a surface, or a formula for its motion, may turn in a step, in radians.
inline constexpr double kSurfaceAngle = 0.01;

inline bool surfaces_set_pace(const Model& model, const State& state) {
  return state.surfaces.vary() && !model.world.step;
}

/// How quickly things happen in one step.
struct Pace {
  double pair_speed, surface_speed;  ///< The fastest that two spheres can meet, and a sphere and a surface.
  double quickest;                   ///< The highest kn/m* of any contact, in 1/s^2.
  double longest = kInfinity;        ///< For a reason of the caller's.
};

/// The longest step in which nothing can pass an outlet unseen.
double step_for_outlets(const Model& model, const State& state, double top_speed);

/// Fits the coming step to the pace and the forces, within the plan's limits. Steps arrive exactly at round
/// times, and neither the outputs nor the end have any say. Returns true if the step has changed.
bool follow_pace(const Model& model, const Pace& pace, State& state);

/// For a scene without grains, whose forces have made things quicker than its plan foresaw: halves the plan's
/// step for good, as often as needed. No gap closes faster than `speed`. Returns true if it has done so.
bool halve_if_outgrown(double speed, double quickest, State& state);

/// Shortens the last two steps of a run, if it would not end on time. Returns true if the step has changed.
bool fit_to_end(double duration, Clock& clock);

/// The longest step of at most `step` that goes evenly into a power of ten.
double round_step(double step);

}  // namespace trundle
