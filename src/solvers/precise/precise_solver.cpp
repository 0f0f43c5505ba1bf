#include "solvers/precise/precise_solver.hpp"

#include <fmt/format.h>

#include "systems/rest.hpp"
#include "trundle/errors.hpp"

namespace trundle::precise {
namespace {

void add_loads_at(const State& state, const StatePoint& point, double factor, std::span<SurfaceSum> sums) {
  const auto add = [&](std::uint32_t surface, const Vec3& at, const Vec3& force, const Vec3& couple) {
    const Vec3 lever = at - state.surfaces.bodies[surface].now.origin;
    sums[surface].include({{-force, -cross(lever, force) - couple}}, factor);
  };
  for (std::size_t i = 0; i < point.balls.size(); ++i) {
    const Body& ball = state.bodies.all[i];
    if (const std::optional<Hold>& hold = point.balls[i].hold)
      add(*ball.seat, point.balls[i].centre - ball.radius * hold->normal, hold->force, hold->couple);
  }
  for (const auto& [pairing, gap, radius, normal_force, force] : point.presses) {
    if (pairing.kind == Pairing::kSurface)
      add(pairing.other, point.balls[pairing.ball].centre - laws::arm(radius, gap.depth) * gap.normal, force,
          {});
  }
}

}  // namespace

PreciseSolver::PreciseSolver(const Model& model, State& state, const ParticleBackend& no_particles)
    : model_(model),
      state_(state),
      view_{model, state, no_particles},
      dynamics_(model, state),
      trajectory_(dynamics_, model.world.tolerance, state.precise),
      journal_(dynamics_, state) {}

void PreciseSolver::begin() {
  state_.bodies.take_up_changes();
  begin_at(dynamics_.start(0, {}));
}

void PreciseSolver::resume() {
  dynamics_.resume();
  trajectory_.resume();
  show(state_.clock.time());
}

void PreciseSolver::begin_at(StatePoint point) {
  trajectory_.restart(std::move(point));
  note_event();
  show(trajectory_.behind().time);
}

bool PreciseSolver::advance(double time, std::uint64_t most_steps) {
  try {
    const bool has_arrived = walk_toward(time, most_steps);
    const bool stops_short = !has_arrived || (model_.world.until_rest && at_rest());
    show(max(now_.time, stops_short ? trajectory_.behind().time : time));
    return has_arrived;
  } catch (const RunError&) {
    show(trajectory_.behind().time);
    throw;
  }
}

// Passes every stride that ends by `time`. What lies beyond is known, but has no effect until it is reached.
bool PreciseSolver::walk_toward(double time, std::uint64_t most_steps) {
  const std::uint64_t steps_before = trajectory_.steps();
  while (trajectory_.behind().time < time && !(model_.world.until_rest && at_rest())) {
    if (trajectory_.needs_step() && trajectory_.steps() - steps_before == most_steps) return false;
    if (trajectory_.ahead().time > time) break;
    journal_.note(trajectory_.ahead());
    sum_loads(trajectory_.ahead());
    state_.loads.keep_ahead();
    if (trajectory_.pass()) note_event();
  }
  return true;
}

// By Simpson's rule, as the forces are smooth within a stride.
void PreciseSolver::sum_loads(const StatePoint& end) {
  const StatePoint& start = trajectory_.behind();
  const double duration = end.time - start.time;
  state_.loads.ahead = {};
  const bool touches = !start.presses.empty() || std::ranges::any_of(start.balls, [](const Mover& ball) {
    return ball.hold.has_value();
  });
  if (duration <= 0 || !touches || model_.surfaces.empty()) return;
  trajectory_.look(start.time + 0.5 * duration, middle_);
  std::vector<SurfaceSum>& sums = state_.loads.ahead.surfaces;
  sums.resize(model_.surfaces.size());
  add_loads_at(state_, start, duration / 6, sums);
  add_loads_at(state_, middle_, duration * 4 / 6, sums);
  add_loads_at(state_, end, duration / 6, sums);
}

void PreciseSolver::note_event() {
  journal_.note(trajectory_.behind());
  const std::map<std::uint64_t, double>& jumps = state_.precise.regime.jumps;
  std::vector<std::uint64_t>& warned = state_.precise.notes.warned_of_jump;
  for (const Body& ball : state_.bodies.all) {
    const auto jump = jumps.find(ball.id);
    if (jump == jumps.end() || std::ranges::count(warned, ball.id) > 0) continue;
    warned.push_back(ball.id);
    state_.warnings.push_back(ball.origin.message(
        fmt::format("a real ball would jump at t = {}, when surface {} first has to pull to hold it",
                    si_text(jump->second, dim::kTime), quoted_text(holder_of(ball, model_)->name))));
  }
}

void PreciseSolver::show_motion(const StatePoint& point) {
  Bodies& bodies = state_.bodies;
  const auto add_contact = [&](std::size_t i, std::uint32_t surface, const Vec3& normal,
                               double depth) -> SurfaceContact& {
    SurfaceContact& contact = bodies.dynamics[i].contacts.emplace_back();
    contact.move_to({{}, normal, max(0.0, depth), 1, bodies.all[i].radius}, {surface, 0, {}});
    return contact;
  };
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Mover& mover = point.balls[i];
    Body& ball = bodies.all[i];
    std::tie(ball.position, ball.velocity, ball.spin, ball.rotation) =
        std::tie(mover.centre, mover.velocity, mover.spin, mover.rotation);
    if (RigidBody* rigid = bodies.rigid(i)) rigid->turn_to(ball);
    bodies.dynamics[i].contacts.clear();
    if (!mover.hold) continue;
    SurfaceContact& hold = add_contact(i, *ball.seat, mover.hold->normal, 0);
    hold.seated = true;
    hold.force = {0, mover.hold->normal_force(), mover.hold->force, mover.hold->couple};
  }
  bodies.pairs.clear();
  for (const auto& [pairing, gap, radius, normal_force, force] : point.presses) {
    if (pairing.kind == Pairing::kSurface) {
      add_contact(pairing.ball, pairing.other, gap.normal, gap.depth).force = {0, normal_force, force, {}};
    } else {
      bodies.pairs.push_back({.body = pairing.ball,
                              .other = pairing.other,
                              .is_plain = true,
                              .ids = {pairing.ball_id, pairing.other_id},
                              .depth = max(0.0, gap.depth),
                              .force = force});
    }
  }
  state_.ledger = point.ledger;
  state_.clock.show(point.time, trajectory_.steps());
}

void PreciseSolver::show(double time) {
  trajectory_.look(time, now_);
  sum_loads(now_);
  show_motion(now_);
  for (std::size_t i = 0; i < state_.bodies.size(); ++i) {
    state_.bodies.dynamics[i].rest_since = journal_.rest_since(i, now_);
    state_.bodies.dynamics[i].friction_needed = journal_.friction_needed(i, now_);
  }
}

bool PreciseSolver::at_rest() const {
  const StatePoint& point = trajectory_.behind();
  if (point.time == 0 || dynamics_.force_terms().has_more_to_come()) return false;
  if (state_.precise.notes.all_rest) return true;
  FallSurvey survey(model_, state_, point.time);
  for (std::size_t i = 0; survey.is_open() && i < point.balls.size(); ++i) {
    const Body& ball = state_.bodies.all[i];
    survey.add(ball.id, point.balls[i].centre, point.balls[i].velocity, ball.radius,
               dynamics_.is_still(i, point));
  }
  return survey.only_the_fallen_move();
}

void PreciseSolver::begin_edit() {
  balance_before_edit_ = balance(totals_of(view_));
  state_.loads.keep_ahead();
}

void PreciseSolver::end_edit() {
  state_.bodies.take_up_changes();
  StatePoint point = dynamics_.start(now_.time, now_.ledger);
  show_motion(point);
  point.ledger.work += balance(totals_of(view_)) - balance_before_edit_;
  begin_at(std::move(point));
}

}  // namespace trundle::precise
