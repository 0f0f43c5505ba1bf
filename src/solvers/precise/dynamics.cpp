#include "solvers/precise/dynamics.hpp"

#include <fmt/core.h>

#include <utility>

#include "solvers/precise/held_ball.hpp"
#include "solvers/solver.hpp"
#include "trundle/errors.hpp"

namespace trundle::precise {
namespace {

void write(const Moment& moment, Coordinates (Mover::*part)() const, const Flow& flow, Numbers& numbers) {
  numbers.resize(Coordinates::kCount * moment.balls.size() + 2);
  for (std::size_t i = 0; i < moment.balls.size(); ++i) (moment.balls[i].*part)().write(numbers, i);
  numbers[numbers.size() - 2] = flow.dissipated;
  numbers.back() = flow.work;
}

}  // namespace

Dynamics::Dynamics(const Model& model, const std::vector<Ball>& balls)
    : model_(model),
      balls_(balls),
      negligible_(negligible_rate(model.world)),
      contacts_(model, balls),
      pulls_(model, balls) {}

void Dynamics::write_state(const Moment& moment, Numbers& state) {
  write(moment, &Mover::coordinates, moment.ledger, state);
}
void Dynamics::write_rates(const Moment& moment, Numbers& rates) {
  write(moment, &Mover::rates, moment.power, rates);
}

Moment Dynamics::start(double time, const Flow& ledger) {
  Moment moment{.time = time, .balls = std::vector<Mover>(balls_.size()), .ledger = ledger};
  grips_.clear();
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    place_ball(balls_[i], model_, coordinates_of(balls_[i], model_), {}, moment.balls[i]);
    grips_.push_back(first_grip(balls_[i], model_, moment.balls[i]));
  }
  contacts_.update(moment);
  pulls_.update(moment);
  settle_holds(moment);
  return moment;
}

void Dynamics::evaluate(double time, const Numbers& state, Moment& moment) const {
  moment.time = time;
  moment.ledger = {state[state.size() - 2], state.back()};
  moment.power = {};
  moment.balls.resize(balls_.size());
  for (std::size_t i = 0; i < balls_.size(); ++i)
    place_ball(balls_[i], model_, Coordinates::read(state, i), grips_[i], moment.balls[i]);
  contacts_.add_forces(moment);
  pulls_.add_forces(contacts_, moment);
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    Mover& mover = moment.balls[i];
    accelerate(balls_[i], model_, grips_[i], mover);
    if (mover.hold) moment.power.dissipated -= dot(mover.hold->couple, mover.spin);
  }
}

bool Dynamics::begins_to_jump(std::size_t ball, const Moment& moment) const {
  const std::optional<Hold>& hold = moment.balls[ball].hold;
  return hold && hold->normal_force() < -1e-12 * length(hold->force) && !jumps_.contains(balls_[ball].id);
}

bool Dynamics::has_left_terrain(std::size_t ball, const Moment& moment) const {
  const Surface* surface = holder_of(balls_[ball], model_);
  const auto* ground = surface != nullptr ? std::get_if<TerrainShape>(&surface->shape) : nullptr;
  return ground != nullptr && !ground->terrain->extent().covers(moment.balls[ball].place);
}

bool Dynamics::is_due(const Moment& moment, std::span<const Pairing> near) const {
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (next_grip(grips_[i], moment.balls[i], negligible_) != grips_[i] || begins_to_jump(i, moment) ||
        has_left_terrain(i, moment))
      return true;
  }
  return pulls_.is_due(moment) ||
         std::ranges::any_of(near,
                             [&](const Pairing& pairing) { return contacts_.is_due(pairing, moment); }) ||
         std::ranges::any_of(moment.presses,
                             [&](const Press& press) { return contacts_.has_collapsed(press); });
}

void Dynamics::fail_if_stranded(const Moment& moment) const {
  const auto fail = [&](const Ball& ball, const std::string& what) {
    throw RunError(
        ball.origin.message(fmt::format("at t = {} the ball {}", si_text(moment.time, dim::kTime), what)));
  };
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (!has_left_terrain(i, moment)) continue;
    fail(balls_[i],
         fmt::format("leaves the extent of terrain {} at {}; widen the extent, or put up a wall",
                     quoted_text(holder_of(balls_[i], model_)->name), place_text(moment.balls[i].place)));
  }
  for (const Press& press : moment.presses) {
    if (!contacts_.has_collapsed(press)) continue;
    fail(balls_[press.pairing.ball],
         fmt::format("has sunk into {} by nearly a whole radius; is its material too soft?",
                     quoted_text(contacts_.other_name(press.pairing))));
  }
}

bool Dynamics::update_holds(Moment& moment) {
  bool has_changed = false;
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    Mover& mover = moment.balls[i];
    if (begins_to_jump(i, moment)) jumps_.emplace(balls_[i].id, moment.time);
    const Grip next = next_grip(grips_[i], mover, negligible_);
    if (std::exchange(grips_[i], next) == next) continue;
    has_changed = true;
    // A twist that nothing resists would keep what rounding has left of it.
    if (next.rolling == Grip::Rolling::kStuck && length(mover.spin) <= 2 * negligible_) mover.spin = {};
  }
  return has_changed;
}

// One change of grip can call for another, as when a ball stops rolling and at once rolls back.
void Dynamics::settle_holds(Moment& moment) {
  constexpr int kMostRounds = 8;
  Numbers state;
  for (int round = 0;; ++round) {
    write_state(moment, state);
    evaluate(moment.time, state, moment);
    if (round == kMostRounds || !update_holds(moment)) return;
  }
}

void Dynamics::settle(Moment& moment) {
  fail_if_stranded(moment);
  // A spring that breaks loses its energy, and a ball that sticks the little that it had.
  const auto releasable = [&] {
    double energy = pulls_.energy(moment);
    for (std::size_t i = 0; i < balls_.size(); ++i)
      energy += grips_[i] == Grip{} ? 0 : kinetic_energy(balls_[i], moment.balls[i]);
    return energy;
  };
  const double before = releasable();
  update_holds(
      moment);  // From this very moment: evaluated again, it may round to the other side of the event.
  contacts_.update(moment);
  pulls_.update(moment);
  settle_holds(moment);
  moment.ledger.dissipated += before - releasable();
}

double Dynamics::longest_step(const Moment& moment) const {
  // Where nothing happens the error allows any step, and a formula's brief pulse would go unseen.
  const double duration = model_.world.duration.value_or(0);
  double longest = (duration > 0 ? duration : 10) / 200;
  for (std::size_t i = 0; i < balls_.size(); ++i)
    longest = min(longest, longest_rolling_step(grips_[i], moment.balls[i]));
  return longest;
}

bool Dynamics::is_still(std::size_t ball, const Moment& moment) const {
  const Mover& mover = moment.balls[ball];
  if (grips_[ball].rolling == Grip::Rolling::kStarting) return false;
  // A stiff contact turns the integrator's error in depth into a far larger one in force.
  const double noise = 1e-5 * length(mover.surface_force) / balls_[ball].mass;
  return max(length(mover.velocity), max(length(mover.spin), length(mover.spin_rate))) <= negligible_ &&
         (balls_[ball].fixed || length(mover.acceleration) <= negligible_ + noise);
}

Totals Dynamics::totals(const Moment& moment) const {
  Totals totals{.spheres = balls_.size(),
                .contacts = moment.presses.size(),
                .elastic = pulls_.energy(moment),
                .dissipated = moment.ledger.dissipated,
                .work = moment.ledger.work};
  for (const Press& press : moment.presses) totals.elastic += contacts_.energy(press);
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    const Mover& mover = moment.balls[i];
    if (balls_[i].fixed) continue;
    totals.contacts += mover.hold ? 1 : 0;
    totals.kinetic += kinetic_energy(balls_[i], mover);
    totals.potential -= balls_[i].mass * dot(model_.world.gravity, mover.centre + mover.lever);
  }
  return totals;
}

std::vector<SurfaceLoad> Dynamics::surface_loads(const Moment& moment) const {
  std::vector<SurfaceLoad> loads;
  loads.reserve(model_.surfaces.size());
  for (const Surface& surface : model_.surfaces) loads.push_back({surface.name});
  const auto react = [&](std::size_t surface, const Vec3& point, const Vec3& force, const Vec3& couple) {
    const Vec3 lever = point - model_.surfaces[surface].motion.start.position;
    loads[surface].force = to_public(from_public(loads[surface].force) - force);
    loads[surface].torque = to_public(from_public(loads[surface].torque) - cross(lever, force) - couple);
  };
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (const auto& hold = moment.balls[i].hold)
      react(*balls_[i].seat, hold->point, hold->force, hold->couple);
  }
  for (const auto& [pairing, gap, radius, normal_force, force] : moment.presses) {
    if (pairing.kind != Pairing::kSurface) continue;
    react(pairing.other, moment.balls[pairing.ball].centre - laws::arm(radius, gap.depth) * gap.normal, force,
          {});
  }
  return loads;
}

}  // namespace trundle::precise
