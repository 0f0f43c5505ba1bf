#include "solvers/steps/following.hpp"

namespace trundle {

namespace {

double longest_at(const Pace& pace, const Model& model, const State& state) {
  constexpr double kStrideInRadii = 0.25;
  const StepLimits& limits = *state.stepping.plan.limits;
  const double gained = length(model.world.gravity) * state.clock.step();
  const auto resolving = [&](double at_unit_speed, double speed) {
    return at_unit_speed / std::pow(max(speed + gained, kSlowestImpact), 0.2);
  };
  const double rate = sqrt(pace.quickest);
  return std::min({limits.longest, resolving(limits.pair_step, pace.pair_speed),
                   resolving(limits.surface_step, pace.surface_speed), limits.accurate_angle / rate,
                   rate > 0 ? max(limits.customary, limits.stable_angle / rate) : kInfinity,
                   kStrideInRadii * state.baseline.least_radius / max(pace.pair_speed, pace.surface_speed)});
}

// The next multiple of a power of ten that holds from 20 to 200 steps, unless the scene has an event before
// it.
double next_stop(const Model& model, const State& state, double step) {
  const double rounding = 1e-6 * step, now = state.clock.time() + rounding;
  const double digits = std::ceil(std::log10(20 * step)), power = std::pow(10, abs(digits));
  double stop = digits < 0 ? (std::floor(now * power) + 1) / power : (std::floor(now / power) + 1) * power;
  for (const double event : {state.surfaces.next_change, model.world.duration.value_or(0)}) {
    if (event > now && event < stop - rounding) stop = event;
  }
  return stop;
}

}  // namespace

bool follow_pace(const Model& model, const Pace& pace, State& state) {
  constexpr double kMargin = 0.92;  // So that a rising speed does not change every step.
  Clock& clock = state.clock;
  const double longest = longest_at(pace, model, state);
  if (clock.is_aiming() && clock.tick() <= longest) return false;
  const double step = clock.is_aiming() ? kMargin * longest : longest;
  clock.aim_at(next_stop(model, state, step), step);
  return true;
}

}  // namespace trundle
