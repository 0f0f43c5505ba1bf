// When users' formulas act, and what they need, wherever the spheres are kept.
#pragma once

#include <fmt/format.h>

#include "model/forces.hpp"
#include "state/clock.hpp"
#include "state/step_plan.hpp"
#include "trundle/errors.hpp"

namespace trundle {

inline bool depends_on_motion(const Forces& forces) {
  const auto reads_motion = [](const AppliedForce& force) {
    return force.uses(AppliedForce::kVelocity, AppliedForce::kMass);
  };
  const auto lifts = [](const Drag& drag) { return drag.law.lift != 0; };
  return !forces.functions.empty() || std::ranges::any_of(forces.applied, reads_motion) ||
         std::ranges::any_of(forces.drags, lifts);
}

/// The share of the coming kick in which the force acts, so that its impulse is right wherever it starts and
/// ends.
inline double share_of_kick(const AppliedForce& force, const Clock& clock) {
  const double begin = clock.time() - clock.lag(), end = begin + clock.kick();
  if (force.from <= begin && end <= force.until) return 1;
  return max(0.0, min(end, force.until) - max(begin, force.from)) / clock.kick();
}

/// The share of a force's time scale that a chosen step takes.
inline constexpr double kForceAngle = 0.01;

/// A formula's slopes cost many times its value, so among many grains they are seldom looked at.
inline constexpr std::uint64_t kStepsBetweenSlopes = 256;
inline std::uint64_t steps_between_slopes(const StepPlan& plan, std::size_t grains) {
  return !plan.limits && grains > 0 && grains <= 512 ? 4 : kStepsBetweenSlopes;
}

inline bool looks_at_slopes(const AppliedForce& force, const Clock& clock,
                            std::uint64_t every = kStepsBetweenSlopes) {
  return clock.count() % every == 0 && force.uses(AppliedForce::kPosition, AppliedForce::kMass);
}

/// A force may be bounded and yet steep without limit, as dry friction is at a standstill. It needs no
/// shorter step than one in which it changes a speed by 1e-4 of the run's highest.
inline double rate_that_matters(double rate, double acceleration, double top_speed) {
  return top_speed > 0 && acceleration > 0 ? min(rate, kForceAngle * acceleration / (1e-4 * top_speed))
                                           : rate;
}

[[noreturn]] inline void fail_not_finite(const Origin& force, const std::string& sphere, const Clock& clock) {
  throw RunError(force.message(fmt::format("the force on {} is not a finite number at t = {:.6g} s",
                                           quoted_text(sphere), clock.time())));
}

}  // namespace trundle
