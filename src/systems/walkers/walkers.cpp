#include "systems/walkers/walkers.hpp"

#include <fmt/core.h>

#include <utility>

#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr double kLookInterval = 0.1;  // s.
// The last of the way is covered ever more slowly, so a walker has arrived this far from its stand-off, in m.
constexpr double kArrived = 0.1;

Vec3 flat(const Vec3& a) { return {a.x, a.y, 0}; }
Vec3 left_of(const Vec3& a) { return {-a.y, a.x, 0}; }
Vec3 facing_of(const Quaternion& q) { return normalized(flat(rotate(q, Vec3{1, 0, 0}))); }

// Cayley's form, which keeps the length exactly and the angle to third order.
Vec3 turned(const Vec3& a, double angle) {
  const double t = 0.5 * angle;
  return (1 / (1 + t * t)) * ((1 - t * t) * a + (2 * t) * left_of(a));
}

double own_law(const lang::Formula& formula, double error, const laws::Senses& senses, double time,
               const Body& body) {
  const std::array<double, Gait::kLawInputs> inputs{
      error, senses.goal_bearing, senses.distance, senses.left, senses.right, senses.gap, senses.speed, time};
  double value = 0;
  formula.evaluate(inputs, {&value, 1});
  if (std::isfinite(value)) return value;
  throw RunError(body.origin.message(
      fmt::format("a law of {} is not a finite number at t = {:.6g} s", quoted_text(body.name), time)));
}

}  // namespace

void Walkers::restart() {
  if (model_.gaits.empty()) return;
  const std::span<const Body> balls = free_bodies_.all;
  std::vector<Walker> before = std::exchange(walkers_, {});
  auto old = before.begin();
  bodies_.clear();
  steering_.clear();
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    if (!balls[i].gait) continue;
    while (old != before.end() && old->id < balls[i].id) ++old;
    walkers_.push_back(old != before.end() && old->id == balls[i].id ? *old : Walker{balls[i].id});
    bodies_.push_back(i);
    const auto* goal = std::get_if<Gait::ToBody>(&model_.gaits[*balls[i].gait].goal);
    steering_.push_back({goal != nullptr && goal->id != balls[i].id
                             ? free_bodies_.find(goal->id).value_or(kNoBody)
                             : kNoBody});
  }
  surroundings_.forget();
  surroundings_.sighted.assign(balls.size(), {});
}

void Walkers::steer(const StepContext& context) {
  const Clock& clock = context.clock;
  const std::span<const Body> balls = free_bodies_.all;
  surroundings_.update(context, balls, bodies_, workers_);
  for (std::size_t i = 0; i < balls.size() && bodies_.size() < balls.size(); ++i) {
    surroundings_.sighted[i] = {balls[i].position.x, balls[i].position.y, balls[i].radius};
  }
  const bool looks = clock.count() % static_cast<std::uint64_t>(std::ceil(kLookInterval / clock.step())) == 0;
  workers_.for_stretches(walkers_.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) aim(context, k, looks);
  });
  workers_.for_stretches(walkers_.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      decide(context, k);
      push_off(clock, k);
    }
  });
}

void Walkers::aim(const StepContext& context, std::size_t k, bool looks) {
  Walker& walker = walkers_[k];
  Steering& steering = steering_[k];
  const Vec3& position = body(k).position;
  if (steering.goal_body != kNoBody) {
    walker.goal =
        flat(position + model_.world.cell.shortest(free_bodies_.all[steering.goal_body].position - position));
  } else if (const auto* point = std::get_if<Vec3>(&gait(k).goal)) {
    walker.goal = *point;
  } else if (const auto* surface = std::get_if<Gait::ToSurface>(&gait(k).goal)) {
    walker.goal = flat(context.surfaces.placed[surface->index].pose.position);
  }
  walker.facing = facing_of(body(k).rotation);
  steering.aim = {};
  steering.distance = 0;
  if (walker.goal) {
    follow_route(context, gait(k), position, *walker.goal, looks, walker.next_point);
    const Vec3 offset = route_point(gait(k), *walker.goal, walker.next_point) - flat(position);
    const double to_target = length(offset);
    if (to_target > 1e-9) steering.aim = (1 / to_target) * offset;
    steering.distance = to_target + way_after(gait(k), *walker.goal, walker.next_point);
  }
  const double way = walker.goal ? steering.distance - gait(k).law.stand_off : -kInfinity;
  surroundings_.sighted[bodies_[k]] = {position.x, position.y,     body(k).radius,
                                       way,        steering.aim.x, steering.aim.y};
}

void Walkers::decide(const StepContext& context, std::size_t k) {
  Walker& walker = walkers_[k];
  Steering& steering = steering_[k];
  const Gait& own = gait(k);
  steering.turn_rate = walker.pace = 0;
  if (!walker.goal && !own.turn_law && !own.speed_law) return;
  const double across = cross(walker.facing, steering.aim).z, ahead = dot(walker.facing, steering.aim);
  laws::Senses senses{.goal_bearing = across == 0 && ahead >= 0 ? 0 : std::atan2(across, ahead),
                      .distance = steering.distance,
                      .speed = dot(body(k).velocity, walker.facing)};
  surroundings_.sense(context, k, body(k), walker.facing, steering.goal_body, senses);
  const double error = laws::heading_error(own.law, senses), time = context.clock.time();
  const double rate = own.turn_law ? own_law(*own.turn_law, error, senses, time, body(k))
                                   : laws::turn_rate(own.law, senses, error, context.clock.step());
  steering.turn_rate = std::clamp(rate, -own.law.turn_limit, own.law.turn_limit);
  walker.pace =
      own.speed_law ? own_law(*own.speed_law, error, senses, time, body(k)) : laws::pace(own.law, senses);
}

// In the walker's own frame the speeds only relax. Turning the forward speed with that frame is the side
// force.
void Walkers::push_off(const Clock& clock, std::size_t k) {
  Walker& walker = walkers_[k];
  Steering& steering = steering_[k];
  const Body& ball = body(k);
  const Vec3 faced = turned(walker.facing, -ball.spin.z * clock.lag());
  const Vec3 will_face = turned(walker.facing, 0.5 * steering.turn_rate * clock.step());
  const double kept = laws::left_after(gait(k).law, clock.kick());
  const double forward = walker.pace + kept * (dot(ball.velocity, faced) - walker.pace);
  const Vec3 velocity =
      forward * will_face + (kept * dot(ball.velocity, left_of(faced))) * left_of(will_face);

  Load& load = free_bodies_.load(bodies_[k]);
  steering.feet_force = ball.mass * ((1 / clock.kick()) * (velocity - ball.velocity) - model_.world.gravity);
  steering.feet_force.z -= load.elastic.z + load.lossy.z;
  load.elastic += steering.feet_force;
  steering.feet_torque = ball.inertia.z.z * (steering.turn_rate - ball.spin.z) / clock.kick();
  load.torque = {0, 0, steering.feet_torque};
}

void Walkers::keep_level(const Clock& clock, Ledger& power) {
  for (std::size_t k = 0; k < walkers_.size(); ++k) {
    Walker& walker = walkers_[k];
    Steering& steering = steering_[k];
    const Body& ball = body(k);
    const Motion next{flat(free_bodies_.next(bodies_[k]).velocity), {0, 0, steering.turn_rate}};
    free_bodies_.dynamics[bodies_[k]].next = next;
    free_bodies_.load(bodies_[k])
        .torque = {};  // Any other torque is taken by the feet, and theirs is no loss.
    power.work += 0.5 * (dot(steering.feet_force, ball.velocity + next.velocity) +
                         steering.feet_torque * (ball.spin.z + steering.turn_rate));
    if (walker.has_arrived || !walker.goal || steering.distance > gait(k).law.stand_off + kArrived) continue;
    walker.has_arrived = true;
    arrivals_.emplace(ball.name, clock.time());
  }
}

}  // namespace trundle
