#pragma once

#include "solvers/steps/statistics.hpp"
#include "state/step_plan.hpp"

namespace trundle::rigid {

/// What a scene has that the solver for stiff bodies cannot take, as in "grains"; empty if nothing.
std::string what_it_cannot_take(const Model& model, const Statistics& statistics);

struct Choice {
  bool is_rigid = false;
  std::string reason;  ///< Empty if the scene names its solver.
};

/// Between this solver and that of springs.
Choice choose_solver(const Model& model, const Statistics& statistics, std::span<const Body> bodies);

StepPlan choose_step(const Model& model, double time, std::span<const Body> bodies);

}  // namespace trundle::rigid
