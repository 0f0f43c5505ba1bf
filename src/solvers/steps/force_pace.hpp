// The steps that users' formulas and pair forces need as a run goes on.
#pragma once

#include "state/state.hpp"

namespace trundle {

inline bool forces_set_pace(const Model& model) {
  return !model.world.step && !(model.forces.applied.empty() && model.forces.pairs.empty());
}

/// The longest step that the forces allow now, if no other limit is under `longest`. It renews the State's
/// ForcePace when that has run out. Throws RunError if no step is short enough.
double step_for_forces(const Model& model, double longest, State& state);

}  // namespace trundle
