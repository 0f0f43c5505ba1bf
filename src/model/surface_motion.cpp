#include "model/surface_motion.hpp"

namespace trundle {
namespace {

Vec3 travel_until(const SurfaceMotion& motion, double time) {
  const std::optional<Steering>& own = motion.steering;
  return own && own->velocity ? own->travel + (time - own->since) * *own->velocity : motion.travel.at(time);
}

bool ever_turns(const SurfaceMotion& motion) {
  return !motion.turn.rate().is_zero() || (motion.steering && motion.steering->spin);
}

Quaternion turn_until(const SurfaceMotion& motion, double time) {
  const std::optional<Steering>& own = motion.steering;
  return own && own->spin ? rotation_by((time - own->since) * *own->spin) * own->turn : motion.turn.at(time);
}

// Ranges give no bound where a divisor may be 0, as in sin(x) / x.
double bound_between(const Schedule<Vec3>& schedule, double from, double until) {
  const double bound = schedule.largest(from, until);
  return std::isfinite(bound) ? bound : max(length(schedule.at(from)), length(schedule.at(until)));
}

// A formula may grow for ever, so then its first second stands for it. Steps shorten if they must.
double expected_size(const Schedule<Vec3>& schedule) {
  constexpr double kMostPlausible = 1e3;
  const double bound = schedule.largest(0);
  if (!schedule.is_formula() || bound <= kMostPlausible) return bound;
  const double early = schedule.largest(0, 1);
  return early <= kMostPlausible ? early : length(schedule.at(0));
}

}  // namespace

bool SurfaceMotion::moves() const {
  return !travel.rate().is_zero() || (steering && steering->velocity) || ever_turns(*this) || shakes() ||
         servo;
}

bool SurfaceMotion::varies() const {
  return steering || servo || !travel.rate().is_constant() || !turn.rate().is_constant() ||
         !belt.is_constant();
}

bool SurfaceMotion::is_steady_after(double time) const {
  constexpr double kNothing = 1e-12;
  bool is_steady = true;
  for_each_schedule([&](const auto& schedule) {
    is_steady = is_steady && (schedule.is_level_after(time) || schedule.largest(time) < kNothing);
  });
  return is_steady;
}

Vec3 SurfaceMotion::pivot_at(double time) const {
  Vec3 pivot = start.position - arm + travel_until(*this, time);
  if (servo && steering)
    pivot += (steering->stroke + (time - steering->servo_since) * steering->speed) * servo->axis;
  return shakes() ? pivot + std::sin(shake_rate * time) * shake_amplitude : pivot;
}

Pose SurfaceMotion::pose_at(double time) const {
  if (!moves()) return start;
  if (!ever_turns(*this)) return {pivot_at(time) + arm, start.rotation};
  const Quaternion turned = turn_until(*this, time);
  return {pivot_at(time) + rotate(turned, arm), turned * start.rotation};
}

Vec3 SurfaceMotion::drift_at(double time) const {
  return steering && steering->velocity ? *steering->velocity : travel.rate().at(time);
}

Vec3 SurfaceMotion::velocity_at(double time) const {
  Vec3 velocity = drift_at(time);
  if (servo && steering) velocity += steering->speed * servo->axis;
  return shakes() ? velocity + (shake_rate * std::cos(shake_rate * time)) * shake_amplitude : velocity;
}

Vec3 SurfaceMotion::spin_at(double time) const {
  return steering && steering->spin ? *steering->spin : turn.rate().at(time);
}

Vec3 SurfaceMotion::belt_at(double time) const {
  return steering && steering->belt ? *steering->belt : belt.at(time);
}

double SurfaceMotion::top_spin(double from, double until) const {
  return steering && steering->spin ? length(*steering->spin) : bound_between(turn.rate(), from, until);
}

double SurfaceMotion::top_speed(double distance, double from, double until) const {
  const double drift = steering && steering->velocity ? length(*steering->velocity)
                                                      : bound_between(travel.rate(), from, until);
  return drift + shake_rate * length(shake_amplitude) + top_spin(from, until) * distance +
         (steering ? abs(steering->speed) : 0);
}

double SurfaceMotion::expected_speed(double distance) const {
  return expected_size(travel.rate()) + shake_rate * length(shake_amplitude) +
         expected_size(turn.rate()) * (distance + length(arm)) + expected_size(belt) +
         (servo ? servo->max_speed : 0);
}

void SurfaceMotion::steer(double time, const std::optional<Vec3>& velocity, const std::optional<Vec3>& spin,
                          const std::optional<Vec3>& belt_velocity) {
  const Vec3 travelled = travel_until(*this, time);
  const Quaternion turned = renormalized(turn_until(*this, time));
  Steering& own = steering ? *steering : steering.emplace();
  own.since = time;
  own.travel = travelled;
  own.turn = turned;
  if (velocity) own.velocity = velocity;
  if (spin) own.spin = spin;
  if (belt_velocity) own.belt = belt_velocity;
}

}  // namespace trundle
