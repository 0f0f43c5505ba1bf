#pragma once

#include "solvers/steps/statistics.hpp"
#include "state/step_plan.hpp"

namespace trundle {

/// The step for a scene: the given one, if it is stable, or else the longest that is accurate.
/// `force_rate` is that of quickest_force_rate.
StepPlan choose_step(const Model& model, const Statistics& statistics, double force_rate,
                     std::vector<std::string>& warnings, double rigid_step = 0);

/// Mixed if single precision resolves the overlaps between the scene's grains, and double otherwise.
Precision choose_precision(const Model& model, const Statistics& statistics);

/// How long a step may become between impacts, in a scene without grains; 0 if it must keep its length.
double longest_step(const Model& model, double time, double tick, std::span<const Body> bodies);

}  // namespace trundle
