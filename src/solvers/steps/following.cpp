#include "solvers/steps/following.hpp"

#include "solvers/steps/force_pace.hpp"
#include "systems/drivers.hpp"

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

// Of the power of ten that holds from 20 to 200 steps.
double round_digits(double step) { return std::ceil(std::log10(20 * step)); }

// The next multiple of that power, unless the scene has an event before it.
double next_stop(const State& state, double step) {
  const double rounding = 1e-6 * step + 1e-15 * state.clock.time(), now = state.clock.time() + rounding;
  const double digits = round_digits(step), power = std::pow(10, abs(digits));
  double stop = digits < 0 ? (std::floor(now * power) + 1) / power : (std::floor(now / power) + 1) * power;
  if (const double event = state.surfaces.next_change; event > now && event < stop - rounding) stop = event;
  const ForcePace& forces = state.stepping.forces;
  return forces.ends_in_switch ? forces.until : stop;
}

}  // namespace

double step_for_outlets(const Model& model, const State& state, double top_speed) {
  constexpr double kShortest = 1e-7;  // s. An outlet of no thickness must not hold up the clock.
  double thinnest = kInfinity;
  for (const Outlet& outlet : model.outlets) thinnest = min(thinnest, outlet.region.thickness());
  return max(kShortest, 0.5 * thinnest / (top_speed + length(model.world.gravity) * state.clock.step()));
}

bool follow_pace(const Model& model, const Pace& pace, State& state) {
  constexpr double kMargin = 0.92;  // So that a rising speed does not change every step.
  Clock& clock = state.clock;
  const StepPlan& plan = state.stepping.plan;
  double longest = min(pace.longest, plan.limits ? longest_at(pace, model, state) : plan.step);
  bool must_aim = false;
  if (forces_set_pace(model)) {
    const ForcePace& forces = state.stepping.forces;
    const double last_outlook = forces.until;
    const double allowed = step_for_forces(model, plan.limits ? plan.limits->longest : plan.step, state);
    must_aim = forces.ends_in_switch && forces.until != last_outlook;
    longest = min(longest, allowed) * (1 + 1e-9);
    // Steps that lengthened later than they shortened would make an orbit drift.
    must_aim = must_aim || (!plan.limits && !forces.ends_in_switch && clock.tick() < 0.85 * longest);
    if (!must_aim && !plan.limits && !forces.ends_in_switch && clock.tick() == plan.step &&
        plan.step <= longest && !state.surfaces.vary())
      return false;
  }
  if (!must_aim && clock.is_aiming() && clock.tick() <= longest) return false;
  double step = clock.is_aiming() && clock.tick() > longest ? kMargin * longest : longest;
  double stop = next_stop(state, step);
  if (state.surfaces.vary()) {
    const MotionPace motion = pace_of_surfaces(state.surfaces, clock.time(), stop, kSurfaceAngle);
    if (motion.step < step) {
      step = motion.step;
      stop = min(stop, next_stop(state, step));
    }
    stop = min(stop, motion.kink);
  }
  clock.aim_at(stop, step);
  return true;
}

bool halve_if_outgrown(double speed, double quickest, State& state) {
  constexpr double kWidestAngle = 0.1;  // Of a contact's swing: 40 steps in an impact.
  constexpr double kTopSpeed = 1e4;     // No contact law holds beyond this, so a runaway is not followed.
  double& step = state.stepping.plan.step;
  const double before = step;
  while (std::isfinite(quickest) && (quickest * square(step) > square(kWidestAngle) ||
                                     min(speed, kTopSpeed) * step > 0.5 * state.baseline.longest_stride))
    step /= 2;
  return step < before;
}

bool fit_to_end(double duration, Clock& clock) {
  const double left = (duration - clock.time()) / clock.tick();
  if (left >= 2 || left < 0.5 || abs(left - std::round(left)) < 1e-6) return false;
  clock.aim_at(duration, clock.tick());
  return true;
}

double round_step(double step) {
  const double power = std::pow(10, round_digits(step));
  return power / std::ceil(power / step * (1 - 1e-12));
}

}  // namespace trundle
