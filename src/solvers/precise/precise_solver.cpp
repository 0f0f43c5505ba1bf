#include "solvers/precise/precise_solver.hpp"

#include <fmt/core.h>

#include "trundle/errors.hpp"

namespace trundle::precise {

PreciseSolver::PreciseSolver(const Model& model, Start start)
    : model_(model),
      balls_(std::move(start.balls)),
      warnings_(std::move(start.warnings)),
      dynamics_(model, balls_),
      trajectory_(dynamics_, model.world.tolerance),
      journal_(dynamics_, balls_) {
  begin_at(dynamics_.start(0, {}));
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
  const std::uint64_t steps_before = steps();
  while (trajectory_.behind().time < time && !(model_.world.until_rest && at_rest())) {
    if (trajectory_.needs_step() && steps() - steps_before == most_steps) return false;
    if (trajectory_.ahead().time > time) break;
    journal_.note(trajectory_.ahead());
    if (trajectory_.pass()) note_event();
  }
  return true;
}

void PreciseSolver::note_event() {
  journal_.note(trajectory_.behind());
  for (const Body& ball : balls_) {
    const auto jump = dynamics_.jumps().find(ball.id);
    if (jump == dynamics_.jumps().end() || !warned_of_jump_.insert(ball.id).second) continue;
    warnings_.push_back(ball.origin.message(
        fmt::format("a real ball would jump at t = {}, when surface {} first has to pull to hold it",
                    si_text(jump->second, dim::kTime), quoted_text(holder_of(ball, model_)->name))));
  }
}

void PreciseSolver::show(double time) {
  trajectory_.look(time, now_);
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    const Mover& mover = now_.balls[i];
    balls_[i].position = mover.centre;
    balls_[i].velocity = mover.velocity;
    balls_[i].spin = mover.spin;
    balls_[i].rotation = mover.rotation;
  }
}

bool PreciseSolver::at_rest() const {
  return trajectory_.behind().time > 0 && journal_.all_rest() && !dynamics_.force_terms().has_more_to_come();
}

Editable PreciseSolver::begin_edit() {
  balance_before_edit_ = balance(totals());
  return {balls_, no_grains_};
}

void PreciseSolver::end_edit(double /*step*/) {
  StatePoint point = dynamics_.start(now_.time, now_.ledger);
  point.ledger.work += balance(dynamics_.totals(point)) - balance_before_edit_;
  begin_at(std::move(point));
}

BodyState PreciseSolver::body(std::size_t ball) const {
  const Mover& mover = now_.balls[ball];
  const auto& [w, v] = mover.rotation;
  return {.name = balls_[ball].name,
          .position = to_public(mover.centre),
          .velocity = to_public(mover.velocity),
          .spin = to_public(mover.spin),
          .rotation = {w, v.x, v.y, v.z},
          .surface_force = to_public(mover.hold ? mover.hold->force : mover.surface_force),
          .rest_since = journal_.rest_since(ball, now_)};
}

std::optional<double> PreciseSolver::broken_at(const Spring& spring) const {
  const auto found = dynamics_.force_terms().broken().find(spring.id);
  return found == dynamics_.force_terms().broken().end() ? std::nullopt : std::optional(found->second);
}

SphereReport PreciseSolver::sphere(std::size_t index) const {
  const Body& ball = balls_[index];
  return {{ball.id, to_public(ball.position), to_public(ball.velocity), to_public(ball.spin), ball.radius,
           ball.mass, ball.fixed},
          ball.material};
}

}  // namespace trundle::precise
