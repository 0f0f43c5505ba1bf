#include "solvers/steps/force_pace.hpp"

#include <fmt/format.h>

#include "systems/forces/force_rules.hpp"
#include "systems/forces/outlook.hpp"

namespace trundle {
namespace {

constexpr double kStepsInOutlook = 32;

[[noreturn]] void fail_to_follow(const Origin& origin, double time, const std::string& why) {
  throw RunError(origin.message(fmt::format("at t = {:.6g} s no step can follow the forces: {}", time, why)));
}

Vec3 acceleration_by(const AppliedForce& force, const AppliedForce::Inputs& inputs) {
  std::array<double, 6> out{};
  force.formula.evaluate(inputs, out);
  const Vec3 acceleration = Vec3{out[0], out[1], out[2]} / inputs[AppliedForce::kMass];
  return is_finite(acceleration) ? acceleration : Vec3{};
}

// Looks ahead along each formula, for each body that it acts on.
class FormulaSurvey {
 public:
  FormulaSurvey(const Model& model, double longest, State& state)
      : model_(model),
        state_(state),
        pace_(state.stepping.forces),
        now_(state.clock.time()),
        longest_(longest),
        outlook_{now_ + kStepsInOutlook * longest} {}

  void renew_pace() {
    for (const AppliedForce& force : model_.forces.applied) {
      if (narrow_to_window(force, now_, outlook_)) look_along(force);
    }
    // A ball that chatters across a switch would ask for ever shorter steps. So only a burst of such looks is
    // granted, and after that one for each outlook of full length.
    if (is_narrowed_by_travel_) pace_.paid_until = max(pace_.paid_until, now_) + kStepsInOutlook * longest_;
    const double span = outlook_.until - now_, brief = instant(now_, longest_);
    const bool crosses = outlook_.ends_in_switch && span < 4 * kStepsInOutlook * brief;
    pace_.until = crosses ? outlook_.until + 2 * brief : outlook_.until;
    pace_.ends_in_switch = outlook_.ends_in_switch;
    const bool is_narrowed = outlook_.until < now_ + kStepsInOutlook * longest_;
    pace_.step = crosses ? pace_.until - now_ : is_narrowed ? span / kStepsInOutlook : longest_;
  }

 private:
  void look_along(const AppliedForce& force) {
    constexpr double kBurst = 256;
    const bool reads_state = force.uses(AppliedForce::kPosition, AppliedForce::kTime);
    // For grains, which are too many and may be kept elsewhere, only the passing of time is foreseen.
    if (force.formula.uses(AppliedForce::kTime) && (!reads_state || state_.last_id > state_.bodies.size()))
      narrow(force, {AppliedForce::inputs({}, {}, {}, 1, 1, now_)});
    const bool travels = pace_.paid_until < now_ + kBurst * kStepsInOutlook * longest_;
    for (std::size_t i = 0; reads_state && i < state_.bodies.size(); ++i) {
      const Body& body = state_.bodies.all[i];
      if (body.fixed || !force.on.has(body.id)) continue;
      Course course{AppliedForce::inputs(model_.world.cell.wrap(body.position), body.velocity, body.spin,
                                         body.mass, body.radius, now_)};
      if (force.formula.uses(AppliedForce::kTime)) narrow(force, course);
      if (state_.bodies.dynamics[i].contacts.empty())
        course.acceleration = model_.world.gravity + acceleration_by(force, course.inputs);
      course.velocity = body.velocity + state_.clock.lag() * course.acceleration;
      if (travels && force.uses(AppliedForce::kPosition, AppliedForce::kVelocity)) {
        const double before = outlook_.until;
        narrow(force, course);
        is_narrowed_by_travel_ = is_narrowed_by_travel_ || outlook_.until < before;
      }
      if (force.uses(AppliedForce::kPosition, AppliedForce::kMass))
        narrow_to_slopes(force, course, state_.bodies.dynamics[i].inverse_inertia);
    }
  }

  void narrow(const AppliedForce& force, const Course& course) {
    narrow_to_formula(force, course, longest_, outlook_);
    if (!std::exchange(outlook_.is_singular, false)) return;
    // A divisor may reach 0 harmlessly, as in sin(x) / x.
    const double gain = length(acceleration_by(force, course.inputs)) * (outlook_.until - now_);
    if (gain > 1e-4 * max(pace_.top_speed, kSlowestImpact))
      fail_to_follow(force.origin, now_, "this one grows without bound");
  }

  // Both ends count, so that steps shorten before a stiff force is met, and lengthen as they shortened.
  void narrow_to_slopes(const AppliedForce& force, const Course& course, double inverse_inertia) {
    const auto rate_at = [&](double time) {
      const AppliedForce::Inputs inputs = course.at(time);
      return rate_that_matters(force.quickest_rate(inputs, inverse_inertia),
                               length(acceleration_by(force, inputs)), pace_.top_speed);
    };
    const double first = rate_at(now_);
    for (double span = outlook_.until - now_; span > 1000 * instant(now_, longest_);
         span = outlook_.until - now_) {
      const double step = 1.05 * kForceAngle / max(first, rate_at(outlook_.until));
      // The errors of even steps cancel over an orbit. Those of steps that change do not, so these are finer.
      const double allowed = kStepsInOutlook * step * std::clamp(step / longest_, 0.3, 1.0);
      if (span <= 1.01 * allowed) return;
      outlook_ = {now_ + max(0.5 * span, sqrt(span * allowed))};
    }
  }

  const Model& model_;
  const State& state_;
  ForcePace& pace_;
  double now_, longest_;
  Outlook outlook_;
  bool is_narrowed_by_travel_ = false;
};

// A close pass takes short steps for a while. A run that would never end with them is stopped.
void watch_for_crawl(const Model& model, double now, double step, ForcePace& pace) {
  constexpr double kEndlessSteps = 1e11;
  constexpr std::uint64_t kPatience = 1'000'000;
  const Forces& forces = model.forces;
  pace.crawled_for =
      model.world.duration.value_or(2 * now) - now > kEndlessSteps * step ? pace.crawled_for + 1 : 0;
  if (step >= 1e-14 * now && step > 0 && pace.crawled_for < kPatience) return;
  const bool blames_pairs = forces.applied.empty() || (!forces.pairs.empty() && step < pace.step);
  fail_to_follow(blames_pairs ? forces.pairs.front().origin : forces.applied.front().origin, now,
                 fmt::format("they need steps of {:.2g} s. Soften them where they are steep, or give points "
                             "that meet a radius",
                             step));
}

}  // namespace

double step_for_forces(const Model& model, double longest, State& state) {
  ForcePace& pace = state.stepping.forces;
  const double now = state.clock.time();
  if (now + (pace.ends_in_switch ? 0 : pace.step) >= pace.until) {
    for (const Body& body : state.bodies.all) pace.top_speed = max(pace.top_speed, length(body.velocity));
    FormulaSurvey(model, longest, state).renew_pace();
  }
  // Among grains the quickest of many sets the step, and the bulk needs less than an orbit does.
  const double angle = state.stepping.plan.limits ? 5 * kForceAngle : kForceAngle;
  const double step = min(pace.step, 1.05 * angle / sqrt(pace.rate_squared));
  if (step < longest) watch_for_crawl(model, now, step, pace);
  return step;
}

}  // namespace trundle
