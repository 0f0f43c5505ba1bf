#include "solvers/precise/trajectory.hpp"

#include <fmt/format.h>

#include "core/math/bisect.hpp"
#include "trundle/errors.hpp"

namespace trundle::precise {

Trajectory::Trajectory(Dynamics& dynamics, double tolerance, Solution& solution)
    : dynamics_(dynamics),
      integrator_(
          [this](const Numbers& state, Numbers& rates, double at) {
            dynamics_.evaluate(stride_.origin + at, state, trial_);
            Dynamics::write_rates(trial_, rates);
          },
          tolerance, solution.step),
      stride_(solution.stride) {}

void Trajectory::restart(StatePoint point) {
  stride_.behind = std::move(point);
  stride_.origin = stride_.behind.time;
  stride_.behind_at = 0;
  stride_.knows_ahead = false;
  Dynamics::write_state(stride_.behind, state_);
  integrator_.restart(state_);
}

void Trajectory::look_at(double at, StatePoint& point) {
  integrator_.interpolate(at, state_);
  dynamics_.evaluate(stride_.origin + at, state_, point);
}

void Trajectory::look(double time, StatePoint& point) {
  if (time <= stride_.behind.time) {
    point = stride_.behind;
    return;
  }
  look_at(std::clamp(time - stride_.origin, stride_.behind_at, stride_.ahead_at), point);
  point.time = time;
}

void Trajectory::take_step() {
  if (!integrator_.step(dynamics_.longest_step(stride_.behind))) {
    throw RunError(
        fmt::format("at t = {} no step is short enough for the tolerance: a force is infinite or not a "
                    "number there, or a held ball "
                    "has met a crease or a hollow that it does not fit",
                    si_text(stride_.behind.time, dim::kTime)));
  }
  ++stride_.steps;
  stride_.length = kInfinity;
}

// In free flight one step can pass clean through another ball, so strides shorten near anything that may be
// met.
void Trajectory::choose_stride() {
  const double end = integrator_.end();
  for (stride_.length = min(2 * stride_.length, 0.5 * (end - integrator_.begin()));; stride_.length /= 2) {
    stride_.ahead_at = end - stride_.behind_at < 1.01 * stride_.length
                           ? end
                           : max(stride_.behind_at + stride_.length, std::nextafter(stride_.behind_at, end));
    look_at(stride_.ahead_at, stride_.ahead);
    if (dynamics_.contacts().list_near(stride_.behind, stride_.ahead, stride_.near) ||
        stride_.behind_at + stride_.length == stride_.behind_at)
      return;
  }
}

// A gap may close and open again within the stride, or the reverse. It then turns round in between.
void Trajectory::stop_at_graze(const Pairing& pairing) {
  const Contacts& contacts = dynamics_.contacts();
  const double toward_change = contacts.is_closed(pairing) ? -1 : 1;
  const auto turned = [&](const Gap& gap) { return toward_change * gap.closing_speed <= 0; };
  const Gap first = contacts.gap(pairing, stride_.behind), last = contacts.gap(pairing, stride_.ahead);
  if (turned(first) || !turned(last)) return;
  const double most_change =
      2 * (stride_.ahead_at - stride_.behind_at) * abs(first.closing_speed - last.closing_speed);
  if (abs(first.depth) > most_change) return;
  const double turn = bisect(stride_.behind_at, stride_.ahead_at, [&](double at) {
    look_at(at, trial_);
    return turned(contacts.gap(pairing, trial_));
  });
  look_at(turn, trial_);
  if (turn == stride_.behind_at || !contacts.is_due(pairing, trial_)) return;
  stride_.ahead_at = turn;
  std::swap(stride_.ahead, trial_);
}

void Trajectory::stop_at_event() {
  stride_.ends_in_event = dynamics_.is_due(stride_.ahead, stride_.near);
  if (!stride_.ends_in_event) return;
  const double last_before = bisect(stride_.behind_at, stride_.ahead_at, [&](double at) {
    look_at(at, trial_);
    return dynamics_.is_due(trial_, stride_.near);
  });
  stride_.ahead_at = std::nextafter(last_before, kInfinity);
  look_at(stride_.ahead_at, stride_.ahead);
}

const StatePoint& Trajectory::ahead() {
  if (stride_.knows_ahead) return stride_.ahead;
  if (needs_step()) take_step();
  choose_stride();
  for (const Pairing& pairing : stride_.near) stop_at_graze(pairing);
  stop_at_event();
  stride_.knows_ahead = true;
  return stride_.ahead;
}

bool Trajectory::pass() {
  std::swap(stride_.behind, stride_.ahead);
  stride_.behind_at = stride_.ahead_at;
  stride_.knows_ahead = false;
  if (!stride_.ends_in_event) return false;
  dynamics_.settle(stride_.behind);
  restart(stride_.behind);
  return true;
}

}  // namespace trundle::precise
