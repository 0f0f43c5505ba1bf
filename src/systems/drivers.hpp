// What moves surfaces along their paths. All else reads their poses from the State.
#pragma once

#include "state/surfaces.hpp"

namespace trundle {

/// How far a shape that has bounds reaches from the pivot.
double reach_from_pivot(const Shape& shape, const SurfaceMotion& motion);

/// As they stand at time 0.
Surfaces make_surfaces(const Model& model);

/// Gives the surfaces that move their poses and velocities for the clock's time and coming step.
void drive_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces);

/// The same for all of them, after a program or a checkpoint has changed their steering.
void place_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces);

/// Sets `top_speed` for the steps between two times, and clears `next_kink`. Steady motion needs no such
/// call.
void foresee_surfaces(const Model& model, double from, double until, Surfaces& surfaces);

/// Where a table or a formula first bends or jumps between two times, or else infinity.
double first_kink(const Surfaces& surfaces, double from, double until);

/// What the surfaces' motion asks of the coming steps.
struct MotionPace {
  double step = kInfinity;  ///< The longest.
  double kink = kInfinity;  ///< A step must end at this `first_kink`.
};

/// For steps between two times, in each of which no surface and no formula may turn by more than `angle`.
MotionPace pace_of_surfaces(const Surfaces& surfaces, double from, double until, double angle);

/// Lets those appear and vanish whose time has come.
void switch_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces);

}  // namespace trundle
