// When users' formulas act, and what they need, wherever the spheres are kept.
#pragma once

#include <fmt/core.h>

#include "model/forces.hpp"
#include "state/clock.hpp"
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

inline bool looks_at_slopes(const AppliedForce& force, const Clock& clock) {
  constexpr std::uint64_t kStepsBetweenLooks = 256;
  return clock.count() % kStepsBetweenLooks == 0 && force.uses(AppliedForce::kPosition, AppliedForce::kMass);
}

[[noreturn]] inline void fail_not_finite(const Origin& force, const std::string& sphere, const Clock& clock) {
  throw RunError(force.message(fmt::format("the force on {} is not a finite number at t = {:.6g} s",
                                           quoted_text(sphere), clock.time())));
}

}  // namespace trundle
