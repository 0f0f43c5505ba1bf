// What moves surfaces along their given paths. All else reads their poses from the State.
#pragma once

#include "state/surfaces.hpp"

namespace trundle {

/// As they stand at time 0.
Surfaces make_surfaces(const Model& model);

/// Gives the surfaces that move their poses and velocities for the clock's time and coming step.
void drive_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces);

/// Lets those appear and vanish whose time has come.
void switch_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces);

}  // namespace trundle
