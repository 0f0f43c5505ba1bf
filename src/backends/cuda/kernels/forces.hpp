// Drag and users' formulas, as the ForceStage applies them on the CPU.
#pragma once

#include "backends/cuda/kernels/motion.hpp"
#include "systems/forces/drag_response.hpp"
#include "systems/forces/push.hpp"

namespace trundle::cuda {

/// A thread for each grain from `first` on.
struct WriteFormulaInputs {
  GrainColumns grains;
  const Motion* expected;  ///< Null if the velocities stand at `time`, or nothing reads them.
  PeriodicCell cell;
  double time;
  std::uint32_t first;
  AppliedForce::Inputs* inputs;

  TRUNDLE_INLINE void operator()(std::uint32_t k) const {
    const Sphere sphere = grains.sphere(first + k);
    const Motion motion = expected != nullptr ? expected[first + k] : sphere.motion;
    inputs[k] = AppliedForce::inputs(cell.wrap(sphere.position), motion.velocity, motion.spin,
                                     grains.mass[first + k], sphere.radius, time);
  }
};

struct TakeFormulaOutputs {
  static constexpr std::size_t kOutputs = 6, kSlopes = kOutputs * AppliedForce::kMass;

  GrainColumns grains;
  FlatSelection on;
  double share;  ///< Of the kick.
  std::uint32_t first;
  const double* outputs;
  const double* slopes;  ///< Null in most steps.
  bool adds;             ///< To the pushes of an earlier formula.
  Push* pushes;

  TRUNDLE_INLINE StageSum operator()(std::uint32_t k) const {
    const std::uint32_t i = first + k;
    Push push = adds ? pushes[i] : Push{};
    StageSum sum;
    if (!grains.is_fixed(i) && on.has(grains.id[i])) {
      const double* out = outputs + k * kOutputs;
      push.force += share * Vec3{out[0], out[1], out[2]};
      push.torque += share * Vec3{out[3], out[4], out[5]};
      if (!push.is_finite()) sum.faulty = grains.id[i];
      if (slopes != nullptr) {
        sum.stiffness_rate.quickest = square(AppliedForce::rate_of_slopes(
            slopes + k * kSlopes, grains.mass[i], grains.sphere(i).inverse_inertia));
      }
    }
    pushes[i] = push;
    return sum;
  }
};

/// Adds the pushes to the loads, and last lift and drag. Sums the power of the wind.
struct AddForces {
  GrainColumns grains;
  LoadColumns loads;
  const Push* pushes;  ///< Null if there are none.
  const Motion* expected;
  std::span<const FlatDrag> drags;
  Vec3 gravity;
  double kick;

  TRUNDLE_INLINE StageSum operator()(std::uint32_t i) const {
    const Sphere sphere = grains.sphere(i);
    if (sphere.inverse_mass == 0) return {};
    Load load = loads.get(i);
    if (pushes != nullptr) load = pushes[i].added_to(load);
    double from_wind = 0;
    if (!drags.empty()) {
      const std::uint64_t id = grains.id[i];
      from_wind = add_lift(drags, id, sphere.radius, expected != nullptr ? expected[i] : sphere.motion, load);
      from_wind += drag_response(drags, id, sphere, grains.mass[i] * gravity, load, kick)
                       .add_to(load, sphere.motion.velocity);
    }
    loads.set(i, load);
    return {.ledger = {from_wind, from_wind}};
  }
};

/// Once the kick is planned: sums the power of the pushes, and foresees the next step's velocities.
struct ReviewForces {
  GrainColumns grains;
  Kicks kicks;
  const Push* pushes;  ///< This or the next may be null.
  Motion* expected;

  TRUNDLE_INLINE StageSum operator()(std::uint32_t i) const {
    const Sphere sphere = grains.sphere(i);
    const Motion after = kicks.after(i, sphere, kicks.clock.kick());
    if (expected != nullptr) expected[i] = foreseen(sphere.motion, after, kicks.clock);
    return {.ledger = pushes != nullptr ? pushes[i].power(sphere.motion, after) : Ledger{}};
  }
};

}  // namespace trundle::cuda
