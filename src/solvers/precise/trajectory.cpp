#include "solvers/precise/trajectory.hpp"

#include <fmt/core.h>

#include "core/math/bisect.hpp"
#include "trundle/errors.hpp"

namespace trundle::precise {

Trajectory::Trajectory(Dynamics& dynamics, double tolerance)
    : dynamics_(dynamics),
      integrator_(
          [this](const Numbers& state, Numbers& rates, double at) {
            dynamics_.evaluate(origin_ + at, state, trial_);
            Dynamics::write_rates(trial_, rates);
          },
          tolerance) {}

void Trajectory::restart(StatePoint point) {
  behind_ = std::move(point);
  origin_ = behind_.time;
  behind_at_ = 0;
  knows_ahead_ = false;
  Dynamics::write_state(behind_, state_);
  integrator_.restart(state_);
}

void Trajectory::look_at(double at, StatePoint& point) {
  integrator_.interpolate(at, state_);
  dynamics_.evaluate(origin_ + at, state_, point);
}

void Trajectory::look(double time, StatePoint& point) {
  if (time <= behind_.time) {
    point = behind_;
    return;
  }
  look_at(std::clamp(time - origin_, behind_at_, ahead_at_), point);
  point.time = time;
}

void Trajectory::take_step() {
  if (!integrator_.step(dynamics_.longest_step(behind_))) {
    throw RunError(
        fmt::format("at t = {} no step is short enough for the tolerance: a force is infinite or not a "
                    "number there, or a held ball "
                    "has met a crease or a hollow that it does not fit",
                    si_text(behind_.time, dim::kTime)));
  }
  ++steps_;
  stride_ = kInfinity;
}

// In free flight one step can pass clean through another ball, so strides shorten near anything that may be
// met.
void Trajectory::choose_stride() {
  const double end = integrator_.end();
  for (stride_ = min(2 * stride_, 0.5 * (end - integrator_.begin()));; stride_ /= 2) {
    ahead_at_ =
        end - behind_at_ < 1.01 * stride_ ? end : max(behind_at_ + stride_, std::nextafter(behind_at_, end));
    look_at(ahead_at_, ahead_);
    if (dynamics_.contacts().list_near(behind_, ahead_, near_) || behind_at_ + stride_ == behind_at_) return;
  }
}

// A gap may close and open again within the stride, or the reverse. It then turns round in between.
void Trajectory::stop_at_graze(const Pairing& pairing) {
  const Contacts& contacts = dynamics_.contacts();
  const double toward_change = contacts.is_closed(pairing) ? -1 : 1;
  const auto turned = [&](const Gap& gap) { return toward_change * gap.closing_speed <= 0; };
  const Gap first = contacts.gap(pairing, behind_), last = contacts.gap(pairing, ahead_);
  if (turned(first) || !turned(last)) return;
  const double most_change = 2 * (ahead_at_ - behind_at_) * abs(first.closing_speed - last.closing_speed);
  if (abs(first.depth) > most_change) return;
  const double turn = bisect(behind_at_, ahead_at_, [&](double at) {
    look_at(at, trial_);
    return turned(contacts.gap(pairing, trial_));
  });
  look_at(turn, trial_);
  if (turn == behind_at_ || !contacts.is_due(pairing, trial_)) return;
  ahead_at_ = turn;
  std::swap(ahead_, trial_);
}

void Trajectory::stop_at_event() {
  ends_in_event_ = dynamics_.is_due(ahead_, near_);
  if (!ends_in_event_) return;
  const double last_before = bisect(behind_at_, ahead_at_, [&](double at) {
    look_at(at, trial_);
    return dynamics_.is_due(trial_, near_);
  });
  ahead_at_ = std::nextafter(last_before, kInfinity);
  look_at(ahead_at_, ahead_);
}

const StatePoint& Trajectory::ahead() {
  if (knows_ahead_) return ahead_;
  if (needs_step()) take_step();
  choose_stride();
  for (const Pairing& pairing : near_) stop_at_graze(pairing);
  stop_at_event();
  knows_ahead_ = true;
  return ahead_;
}

bool Trajectory::pass() {
  std::swap(behind_, ahead_);
  behind_at_ = ahead_at_;
  knows_ahead_ = false;
  if (!ends_in_event_) return false;
  dynamics_.settle(behind_);
  restart(behind_);
  return true;
}

}  // namespace trundle::precise
