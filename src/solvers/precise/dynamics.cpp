#include "solvers/precise/dynamics.hpp"

#include <fmt/format.h>

#include <utility>

#include "solvers/precise/held_ball.hpp"
#include "solvers/solver.hpp"
#include "trundle/errors.hpp"

namespace trundle::precise {
namespace {

void write(const StatePoint& point, Coordinates (Mover::*part)() const, const Ledger& flow,
           Numbers& numbers) {
  numbers.resize(Coordinates::kCount * point.balls.size() + 2);
  for (std::size_t i = 0; i < point.balls.size(); ++i) (point.balls[i].*part)().write(numbers, i);
  numbers[numbers.size() - 2] = flow.dissipated;
  numbers.back() = flow.work;
}

}  // namespace

Dynamics::Dynamics(const Model& model, State& state)
    : model_(model),
      balls_(state.bodies.all),
      negligible_(negligible_rate(model.world)),
      contacts_(model, state),
      force_terms_(model, state),
      friction_modes_(state.precise.regime.friction_modes),
      jumps_(state.precise.regime.jumps) {}

void Dynamics::write_state(const StatePoint& point, Numbers& state) {
  write(point, &Mover::coordinates, point.ledger, state);
}
void Dynamics::write_rates(const StatePoint& point, Numbers& rates) {
  write(point, &Mover::rates, point.power, rates);
}

StatePoint Dynamics::start(double time, const Ledger& ledger) {
  StatePoint point{.time = time, .balls = std::vector<Mover>(balls_.size()), .ledger = ledger};
  friction_modes_.clear();
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    place_ball(balls_[i], model_, coordinates_of(balls_[i], model_), {}, point.balls[i]);
    friction_modes_.push_back(first_friction_mode(balls_[i], model_, point.balls[i]));
  }
  contacts_.update(point);
  force_terms_.update(point);
  settle_holds(point);
  return point;
}

void Dynamics::evaluate(double time, const Numbers& state, StatePoint& point) const {
  point.time = time;
  point.ledger = {state[state.size() - 2], state.back()};
  point.power = {};
  point.balls.resize(balls_.size());
  for (std::size_t i = 0; i < balls_.size(); ++i)
    place_ball(balls_[i], model_, Coordinates::read(state, i), friction_modes_[i], point.balls[i]);
  contacts_.add_forces(point);
  force_terms_.add_forces(contacts_, point);
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    Mover& mover = point.balls[i];
    accelerate(balls_[i], model_, friction_modes_[i], mover);
    if (mover.hold) point.power.dissipated -= dot(mover.hold->couple, mover.spin);
  }
}

bool Dynamics::begins_to_jump(std::size_t ball, const StatePoint& point) const {
  const std::optional<Hold>& hold = point.balls[ball].hold;
  return hold && hold->normal_force() < -1e-12 * length(hold->force) && !jumps_.contains(balls_[ball].id);
}

bool Dynamics::has_left_terrain(std::size_t ball, const StatePoint& point) const {
  const Surface* surface = holder_of(balls_[ball], model_);
  const auto* ground = surface != nullptr ? std::get_if<TerrainShape>(&surface->shape) : nullptr;
  return ground != nullptr && !ground->terrain->extent().covers(point.balls[ball].place);
}

bool Dynamics::is_due(const StatePoint& point, std::span<const Pairing> near) const {
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (next_friction_mode(friction_modes_[i], point.balls[i], negligible_) != friction_modes_[i] ||
        begins_to_jump(i, point) || has_left_terrain(i, point))
      return true;
  }
  return force_terms_.is_due(point) ||
         std::ranges::any_of(near,
                             [&](const Pairing& pairing) { return contacts_.is_due(pairing, point); }) ||
         std::ranges::any_of(point.presses,
                             [&](const Press& press) { return contacts_.has_collapsed(press); });
}

void Dynamics::fail_if_stranded(const StatePoint& point) const {
  const auto fail = [&](const Body& ball, const std::string& what) {
    throw RunError(
        ball.origin.message(fmt::format("at t = {} the ball {}", si_text(point.time, dim::kTime), what)));
  };
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (!has_left_terrain(i, point)) continue;
    fail(balls_[i],
         fmt::format("leaves the extent of terrain {} at {}; widen the extent, or put up a wall",
                     quoted_text(holder_of(balls_[i], model_)->name), place_text(point.balls[i].place)));
  }
  for (const Press& press : point.presses) {
    if (!contacts_.has_collapsed(press)) continue;
    fail(balls_[press.pairing.ball],
         fmt::format("has sunk into {} by nearly a whole radius; is its material too soft?",
                     quoted_text(contacts_.other_name(press.pairing))));
  }
}

bool Dynamics::update_holds(StatePoint& point) {
  bool has_changed = false;
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    Mover& mover = point.balls[i];
    if (begins_to_jump(i, point)) jumps_.emplace(balls_[i].id, point.time);
    const FrictionMode next = next_friction_mode(friction_modes_[i], mover, negligible_);
    if (std::exchange(friction_modes_[i], next) == next) continue;
    has_changed = true;
    // A twist that nothing resists would keep what rounding has left of it.
    if (next.rolling == FrictionMode::Rolling::kStuck && length(mover.spin) <= 2 * negligible_)
      mover.spin = {};
  }
  return has_changed;
}

// One change of grip can call for another, as when a ball stops rolling and at once rolls back.
void Dynamics::settle_holds(StatePoint& point) {
  constexpr int kMostRounds = 8;
  Numbers state;
  for (int round = 0;; ++round) {
    write_state(point, state);
    evaluate(point.time, state, point);
    if (round == kMostRounds || !update_holds(point)) return;
  }
}

void Dynamics::settle(StatePoint& point) {
  fail_if_stranded(point);
  // A spring that breaks loses its energy, and a ball that sticks the little that it had.
  const auto releasable = [&] {
    double energy = force_terms_.energy(point);
    for (std::size_t i = 0; i < balls_.size(); ++i)
      energy += friction_modes_[i] == FrictionMode{} ? 0 : kinetic_energy(balls_[i], point.balls[i]);
    return energy;
  };
  const double before = releasable();
  update_holds(
      point);  // From this very moment: evaluated again, it may round to the other side of the event.
  contacts_.update(point);
  force_terms_.update(point);
  settle_holds(point);
  point.ledger.dissipated += before - releasable();
}

double Dynamics::longest_step(const StatePoint& point) const {
  // Where nothing happens the error allows any step. The duration has no say, so that it changes no bit.
  double longest = force_terms_.longest_step(point, max(5e-3, point.time / 100));
  for (std::size_t i = 0; i < balls_.size(); ++i)
    longest = min(longest, longest_rolling_step(friction_modes_[i], point.balls[i]));
  return longest;
}

bool Dynamics::is_still(std::size_t ball, const StatePoint& point) const {
  const Mover& mover = point.balls[ball];
  if (friction_modes_[ball].rolling == FrictionMode::Rolling::kStarting) return false;
  // A stiff contact turns the integrator's error in depth into a far larger one in force.
  const double noise = 1e-5 * length(mover.surface_force) / balls_[ball].mass;
  return max(length(mover.velocity), max(length(mover.spin), length(mover.spin_rate))) <= negligible_ &&
         (balls_[ball].fixed || length(mover.acceleration) <= negligible_ + noise);
}

}  // namespace trundle::precise
