#include "solvers/precise/journal.hpp"

#include <utility>

namespace trundle::precise {
namespace {

// No friction holds a ball that its surface does not press on.
double friction_ratio(const Hold& hold) {
  const double along = length(tangential(hold.force, hold.normal));
  return hold.normal_force() > 0 ? along / hold.normal_force() : hold.force == Vec3{} ? 0 : kInfinity;
}

}  // namespace

void Journal::note_press(const Press& press, double time) {
  const Pairing& pairing = press.pairing;
  const auto [entry, is_new] = notes_.open.try_emplace(pairing.key());
  Notes::OpenImpact& open = entry->second;
  if (is_new) {
    const Body& ball = balls_[pairing.ball];
    open.impact = {.t_touch = time,
                   .a = ball.name,
                   .b = dynamics_.contacts().other_name(pairing),
                   .approach_speed = press.gap.closing_speed};
    open.is_seat =
        pairing.kind == Pairing::kSurface && ball.seat == pairing.other && !notes_.balls.contains(ball.id);
  }
  open.goes_on = true;
  open.impact.t_release = time;
  open.impact.separation_speed = -press.gap.closing_speed;
  open.depth.add(time, press.gap.depth);
  open.force.add(time, press.normal_force);
  open.curve.add({time, press.gap.depth, press.normal_force});
}

void Journal::close_impacts() {
  for (auto entry = notes_.open.begin(); entry != notes_.open.end();) {
    Notes::OpenImpact& open = entry->second;
    if (std::exchange(open.goes_on, false)) {
      ++entry;
      continue;
    }
    open.impact.peak_depth = open.depth.highest();
    open.impact.peak_force = open.force.highest();
    open.impact.curve = open.curve.closed(open.impact.t_touch, open.impact.t_release);
    if (!open.is_seat) ended_.push_back(std::move(open.impact));
    entry = notes_.open.erase(entry);
  }
}

void Journal::note(const StatePoint& point) {
  for (const Press& press : point.presses) note_press(press, point.time);
  close_impacts();
  notes_.all_rest = true;
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    Notes::OfBall& notes = notes_.balls[balls_[i].id];
    const bool is_still = dynamics_.is_still(i, point);
    notes.rest_since = is_still ? std::optional(notes.rest_since.value_or(point.time)) : std::nullopt;
    notes_.all_rest = notes_.all_rest && is_still;
    if (const auto& hold = point.balls[i].hold) notes.friction.add(point.time, friction_ratio(*hold));
  }
}

std::optional<double> Journal::rest_since(std::size_t ball, const StatePoint& now) const {
  return dynamics_.is_still(ball, now) ? notes_.balls.at(balls_[ball].id).rest_since : std::nullopt;
}

std::optional<double> Journal::friction_needed(std::size_t ball, const StatePoint& now) const {
  const std::optional<Hold>& hold = now.balls[ball].hold;
  if (!hold) return std::nullopt;
  return max(notes_.balls.at(balls_[ball].id).friction.highest(), friction_ratio(*hold));
}

}  // namespace trundle::precise
