#include "solvers/rigid/rigid_solver.hpp"

#include "core/erase_at.hpp"
#include "solvers/rigid/choice.hpp"
#include "solvers/rigid/showing.hpp"
#include "systems/drivers.hpp"
#include "systems/rest.hpp"

namespace trundle::rigid {
namespace {

// Times that differ by less than this share of a step are one.
constexpr double kSameTime = 1e-7;

// A spring's force is steady for a step, in which its anchor must not swing far round.
double longest_for_anchors(const Model& model, const State& state) {
  constexpr double kWidestSwing = 0.03;
  double top_spin = 0;
  for (const Spring& spring : model.forces.springs) {
    for (std::size_t k = 0; k < 2; ++k) {
      const auto i = spring.anchors[k] != Vec3{} ? state.bodies.find(spring.ends[k]) : std::nullopt;
      if (!i) continue;
      const Mover& mover = state.rigid.movers[*i];
      top_spin = std::max({top_spin, length(mover.motion.spin), 0.3 * sqrt(length(mover.acceleration.spin))});
    }
  }
  return kWidestSwing / top_spin;
}

}  // namespace

RigidSolver::RigidSolver(const Model& model, State& state, const ParticleBackend& particles,
                         const Workers& workers)
    : model_(model),
      state_(state),
      particles_(particles),
      forces_(model, state, workers),
      dynamics_(model, state, workers) {}

void RigidSolver::begin() {
  state_.rigid = {};
  restart();
  state_.baseline.totals = totals_of(view());
}

void RigidSolver::resume() {
  dynamics_.resume();
  show(state_.clock.time());
}

void RigidSolver::place_surfaces(const Progress& progress) {
  state_.clock.show(progress.time, progress.steps);
  drive_surfaces(model_, state_.clock, state_.surfaces);
}

void RigidSolver::restart() {
  Progress& progress = state_.rigid;
  const double time = state_.clock.time();
  state_.clock.set_tick(0);
  state_.power = {};
  state_.resting = {};
  state_.bodies.take_up_changes();
  dynamics_.restart();
  Ledger power;
  if (!forces_.is_idle()) find_pushes(progress, 0, power);
  place_surfaces(progress);
  dynamics_.settle();
  show(time);
}

double RigidSolver::next_stop() const {
  const Progress& progress = state_.rigid;
  double step = min(state_.stepping.plan.step, longest_for_anchors(model_, state_));
  for (std::size_t i = 0;
       i < progress.movers.size() && !(model_.forces.drags.empty() && model_.outlets.empty()); ++i) {
    const Body& body = state_.bodies.all[i];
    const Vec3& velocity = progress.movers[i].motion.velocity;
    if (body.fixed) continue;
    step =
        min(step, 0.02 * body.mass /
                      drag::resistance_at<Drag>(model_.forces.drags, body.id, body.radius, velocity).total);
    for (const Outlet& outlet : model_.outlets) {
      step = min(step,
                 max(0.5 * outlet.region.thickness() / length(velocity), 0.01 * state_.stepping.plan.step));
    }
  }
  const MotionPace motion =
      pace_of_surfaces(state_.surfaces, progress.time, progress.time + step / kSurfaceTurn, kSurfaceTurn);
  step = min(step, motion.step);
  double stop = progress.time + step;
  const auto stop_at = [&](double time) {
    if (time > progress.time && time < stop + kSameTime * step) stop = time;
  };
  stop_at(state_.surfaces.next_change);
  stop_at(motion.kink);
  for (const AppliedForce& force : model_.forces.applied) {
    stop_at(force.until);
    stop_at(force.from);
  }
  return stop;
}

void RigidSolver::find_pushes(Progress& progress, double duration, Ledger& power) {
  Bodies& bodies = state_.bodies;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Mover& mover = progress.movers[i];
    const auto& [velocity, spin] = mover.motion;
    const Motion middle{velocity + (0.5 * duration) * mover.acceleration.velocity,
                        spin + (0.5 * duration) * mover.acceleration.spin};
    show_motion({mover.id, mover.position + (0.5 * duration) * velocity,
                 rotation_by((0.5 * duration) * spin) * mover.rotation, middle},
                bodies.all[i], bodies.dynamics[i]);
  }
  // With so short a kick the stage gives the forces of an instant.
  Clock clock(kSameTime * state_.stepping.plan.step);
  clock.show(progress.time + 0.5 * duration, progress.steps);
  forces_.restart();
  forces_.apply(clock, progress.ledger, power);
  lossy_loads_.resize(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    Mover& mover = progress.movers[i];
    const Load load = std::exchange(bodies.load(i), {});
    const Vec3 force = load.elastic + load.lossy;
    const Vec3 torque =
        load.torque - cross(rotate(bodies.all[i].rotation, bodies.all[i].centre_of_mass), force);
    if (force != mover.push.force || torque != mover.push.torque) mover.is_asleep = false;
    mover.push = {force, torque};
    lossy_loads_[i] = {load.lossy, load.torque};
  }
}

// Each force has been steady for the step, so its work follows from the mean motion.
void RigidSolver::book_pushes(Progress& progress, std::span<const Mover> before, double duration) {
  Bodies& bodies = state_.bodies;
  Ledger power;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    Body& body = bodies.all[i];
    const Mover& mover = progress.movers[i];
    const Vec3 stride = mover.position - before[i].position - rotate(mover.rotation, body.centre_of_mass) +
                        rotate(before[i].rotation, body.centre_of_mass);
    body.velocity = stride / duration;
    body.spin = dynamics_.turn_of(i) / duration;
    bodies.dynamics[i].next = {body.velocity, body.spin};
    power.dissipated -= dot(lossy_loads_[i].force, body.velocity) + dot(lossy_loads_[i].torque, body.spin);
  }
  forces_.review(Clock(duration), power);
  progress.ledger.add(power, duration);
}

void RigidSolver::move(Progress& progress, double end, std::vector<Impact>& impacts) {
  const double duration = end - progress.time;
  std::vector<Mover> before;
  if (!forces_.is_idle()) {
    Ledger power;
    find_pushes(progress, duration, power);
    progress.ledger.add(power, duration);
    for (const Mover& mover : progress.movers) before.push_back({mover.id, mover.position, mover.rotation});
  }
  place_surfaces(progress);
  dynamics_.move(progress, end, impacts);
  if (!before.empty()) book_pushes(progress, before, duration);
}

void RigidSolver::hand_over(std::vector<Impact>& impacts) {
  for (Impact& impact : impacts) {
    if (impact.t_touch > state_.rigid.reported_until) state_.impacts.push_back(std::move(impact));
  }
  impacts.clear();
}

void RigidSolver::change_scene() {
  Surfaces& surfaces = state_.surfaces;
  const bool switches = state_.rigid.time >= surfaces.next_change;
  if (!switches && model_.outlets.empty() && !surfaces.may_be_passed()) return;
  show(state_.rigid.time);
  std::vector<std::uint32_t> leaving;
  if (!model_.outlets.empty())
    count_catches(model_, scan_outlets(model_, state_.bodies.all, leaving).catches, state_.flow.outlets);
  if (switches) switch_surfaces(model_, state_.clock, surfaces);
  if (surfaces.may_be_passed()) surfaces.let_pass(surfaces.find_passing(model_, {}, state_.bodies.all));
  if (!switches && leaving.empty()) return;
  begin_edit();
  erase_at(state_.bodies.all, leaving);
  end_edit();
}

// Rest is judged after whole steps only, so that looking does not change when a run ends.
bool RigidSolver::ends_at_rest() {
  constexpr std::uint64_t kStepsBetweenLooks = 32;
  const bool looks = state_.rigid.steps % kStepsBetweenLooks == 0;
  if (!model_.world.until_rest || (!looks && !is_still())) return false;
  show(state_.rigid.time);
  if (looks) look_for_falls(view(), state_.resting);
  return stops_at_rest(model_) && is_still() && wait_is_over(view(), state_.resting);
}

bool RigidSolver::advance(double time, std::uint64_t most_steps) {
  const double shown = state_.clock.time(), nearness = kSameTime * state_.stepping.plan.step;
  if (time <= shown || (stops_at_rest(model_) && at_rest())) return true;
  Progress& progress = state_.rigid;
  if (time == kInfinity && most_steps > 0 && shows_ahead_) {  // Counted steps go on from the time shown.
    begin_edit();
    end_edit();
  }
  std::vector<Impact> impacts;
  for (std::uint64_t taken = 0; progress.time < time - nearness; ++taken) {
    const double stop = next_stop();
    if (stop > time + nearness) break;
    if (taken == most_steps) {
      if (taken > 0) show(progress.time);
      return false;
    }
    move(progress, stop, impacts);
    state_.loads.keep_ahead();
    hand_over(impacts);
    change_scene();
    if (ends_at_rest()) return true;
  }
  show(time);
  if (shows_ahead_ && time == model_.world.duration) {
    hand_over(impacts_ahead_);
    progress.reported_until = time;
  }
  return true;
}

void RigidSolver::show(double time) {
  impacts_ahead_.clear();
  state_.loads.ahead = {};
  shows_ahead_ = time > state_.rigid.time + kSameTime * state_.stepping.plan.step;
  if (!shows_ahead_) return show(state_.rigid, time);
  ahead_ = state_.rigid;
  broken_ahead_ = state_.broken_springs;
  move(ahead_, time, impacts_ahead_);
  std::swap(state_.broken_springs, broken_ahead_);
  ahead_.steps = state_.rigid.steps;
  show(ahead_, time);
}

void RigidSolver::show(const Progress& progress, double time) {
  state_.clock.show(time, progress.steps);
  drive_surfaces(model_, state_.clock, state_.surfaces);
  state_.ledger = progress.ledger;
  for (std::size_t i = 0; i < progress.movers.size(); ++i)
    show_motion(progress.movers[i], state_.bodies.all[i], state_.bodies.dynamics[i]);
  dynamics_.show_forces(progress);
}

void RigidSolver::begin_edit() {
  balance_before_edit_ = balance(totals_of(view()));
  if (!shows_ahead_) return;
  hand_over(impacts_ahead_);
  state_.loads.keep_ahead();
  state_.rigid.movers = std::move(ahead_.movers);
  state_.rigid.joints = std::move(ahead_.joints);
  shows_ahead_ = false;
}

void RigidSolver::end_edit() {
  restart();
  state_.baseline.totals = totals_of(view());
  state_.ledger.work = state_.rigid.ledger.work += balance(state_.baseline.totals) - balance_before_edit_;
}

// The run goes on from the time shown, with its contacts as they are. They feel the change in the next step.
void RigidSolver::steer(const std::function<void()>& change) {
  if (std::exchange(shows_ahead_, false)) {
    hand_over(impacts_ahead_);
    state_.loads.keep_ahead();
    state_.rigid = std::move(ahead_);
    state_.broken_springs = std::move(broken_ahead_);
    ++state_.rigid.steps;
    change_scene();  // A program may cut every step short.
  }
  state_.rigid.time = state_.clock.time();
  change();
  state_.resting = {};
  for (std::size_t i = 0; i < state_.bodies.size(); ++i)
    state_.rigid.movers[i].is_settled = state_.bodies.all[i].fixed;
  show(state_.rigid, state_.rigid.time);
}

bool RigidSolver::is_still() const {
  return state_.rigid.steps > 0 && (std::ranges::all_of(state_.rigid.movers, &Mover::is_settled) ||
                                    only_the_fallen_move(state_.resting));
}

bool RigidSolver::at_rest() const {
  return is_still() && !(shows_ahead_ && stops_at_rest(model_)) && nothing_is_coming(view());
}

}  // namespace trundle::rigid
