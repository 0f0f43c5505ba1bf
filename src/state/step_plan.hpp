#pragma once

#include <optional>

#include "collision/bounds.hpp"

namespace trundle {

/// No step is fitted to a slower impact than this, in m/s.
inline constexpr double kSlowestImpact = 0.01;

/// The limits within which the step of a scene with grains follows the speeds and stiffnesses that occur.
struct StepLimits {
  /// The steps that resolve a Hertz impact at 1 m/s, between spheres and on a surface. They go with the
  /// inverse fifth root of the speed.
  double pair_step = kInfinity, surface_step = kInfinity;
  double longest = kInfinity;  ///< Whatever happens.
  /// These two are in radians of the quickest contact's oscillation. The second keeps the densest packing
  /// stable, and limits only steps that are longer than `customary`.
  double accurate_angle = kInfinity, stable_angle = kInfinity;
  double customary = kInfinity;
};

struct StepPlan {
  double step = 0;  ///< It suits whatever the scene can foresee. 0 for the precise solver.
  std::optional<StepLimits> limits;
  bool is_rigid = false;  ///< The solver for stiff bodies takes the steps.
  /// The usual step of that solver, or 0 if bodies run on springs. Among grains or walkers, and under forces
  /// that vary, the soft-contact solver sets the pace and has it move the bodies.
  double rigid_step = 0;
  bool is_kept =
      false;  ///< The run comes from a checkpoint of format 1, and keeps the step that it began with.

  /// The same solvers run both.
  [[nodiscard]] bool is_like(const StepPlan& other) const {
    return is_rigid == other.is_rigid && (rigid_step > 0) == (other.rigid_step > 0);
  }
};

}  // namespace trundle
