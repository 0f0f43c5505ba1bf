#include "solvers/steps/walkers/walkers.hpp"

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
  const std::span<const Body> balls = balls_.all();
  std::vector<Walker> before = std::exchange(walkers_, {});
  auto old = before.begin();
  bodies_.clear();
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    if (!balls[i].gait) continue;
    while (old != before.end() && old->id < balls[i].id) ++old;
    Walker& walker =
        walkers_.emplace_back(old != before.end() && old->id == balls[i].id ? *old : Walker{balls[i].id});
    bodies_.push_back(i);
    walker.goal_body = kNoBody;
    if (const auto* goal = std::get_if<Gait::ToBody>(&model_.gaits[*balls[i].gait].goal);
        goal != nullptr && goal->id != walker.id) {
      const auto found = std::ranges::lower_bound(balls, goal->id, {}, &Body::id);
      if (found != balls.end() && found->id == goal->id)
        walker.goal_body = static_cast<std::uint32_t>(found - balls.begin());
    }
  }
  surroundings_.forget();
  surroundings_.sighted.assign(balls.size(), {});
}

void Walkers::steer(const StepContext& context) {
  const Clock& clock = context.clock;
  const std::span<const Body> balls = balls_.all();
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
  const Vec3& position = body(k).position;
  if (walker.goal_body != kNoBody) {
    walker.goal =
        flat(position + model_.world.cell.shortest(balls_.all()[walker.goal_body].position - position));
  } else if (const auto* point = std::get_if<Vec3>(&gait(k).goal)) {
    walker.goal = *point;
  } else if (const auto* surface = std::get_if<Gait::ToSurface>(&gait(k).goal)) {
    walker.goal = flat(context.surfaces.pose(surface->index).position);
  }
  walker.facing = facing_of(body(k).rotation);
  walker.aim = {};
  walker.distance = 0;
  if (walker.goal) {
    walker.progress.update(context, gait(k), position, *walker.goal, looks);
    const Vec3 offset = walker.progress.target(gait(k), *walker.goal) - flat(position);
    const double to_target = length(offset);
    if (to_target > 1e-9) walker.aim = (1 / to_target) * offset;
    walker.distance = to_target + walker.progress.way_after(gait(k), *walker.goal);
  }
  const double way = walker.goal ? walker.distance - gait(k).law.stand_off : -kInfinity;
  surroundings_.sighted[bodies_[k]] = {position.x, position.y,   body(k).radius,
                                       way,        walker.aim.x, walker.aim.y};
}

void Walkers::decide(const StepContext& context, std::size_t k) {
  Walker& walker = walkers_[k];
  const Gait& own = gait(k);
  walker.turn_rate = walker.pace = 0;
  if (!walker.goal && !own.turn_law && !own.speed_law) return;
  const double across = cross(walker.facing, walker.aim).z, ahead = dot(walker.facing, walker.aim);
  laws::Senses senses{.goal_bearing = across == 0 && ahead >= 0 ? 0 : std::atan2(across, ahead),
                      .distance = walker.distance,
                      .speed = dot(body(k).velocity, walker.facing)};
  surroundings_.sense(context, k, body(k), walker.facing, walker.goal_body, senses);
  const double error = laws::heading_error(own.law, senses), time = context.clock.time();
  const double rate = own.turn_law ? own_law(*own.turn_law, error, senses, time, body(k))
                                   : laws::turn_rate(own.law, senses, error, context.clock.step());
  walker.turn_rate = std::clamp(rate, -own.law.turn_limit, own.law.turn_limit);
  walker.pace =
      own.speed_law ? own_law(*own.speed_law, error, senses, time, body(k)) : laws::pace(own.law, senses);
}

// In the walker's own frame the speeds only relax. Turning the forward speed with that frame is the side
// force.
void Walkers::push_off(const Clock& clock, std::size_t k) {
  Walker& walker = walkers_[k];
  const Body& ball = body(k);
  const Vec3 faced = turned(walker.facing, -ball.spin.z * clock.lag());
  const Vec3 will_face = turned(walker.facing, 0.5 * walker.turn_rate * clock.step());
  const double kept = laws::left_after(gait(k).law, clock.kick());
  const double forward = walker.pace + kept * (dot(ball.velocity, faced) - walker.pace);
  const Vec3 velocity =
      forward * will_face + (kept * dot(ball.velocity, left_of(faced))) * left_of(will_face);

  Load& load = balls_.load(bodies_[k]);
  walker.feet_force = ball.mass * ((1 / clock.kick()) * (velocity - ball.velocity) - model_.world.gravity);
  walker.feet_force.z -= load.elastic.z + load.lossy.z;
  load.elastic += walker.feet_force;
  walker.feet_torque = ball.inertia.z.z * (walker.turn_rate - ball.spin.z) / clock.kick();
  load.torque = {0, 0, walker.feet_torque};
}

void Walkers::keep_level(const Clock& clock, Ledger& power) {
  for (std::size_t k = 0; k < walkers_.size(); ++k) {
    Walker& walker = walkers_[k];
    const Body& ball = body(k);
    const Motion next{flat(balls_.next(bodies_[k]).velocity), {0, 0, walker.turn_rate}};
    balls_.set_next(bodies_[k], next);
    balls_.load(bodies_[k]).torque = {};  // Any other torque is taken by the feet, and theirs is no loss.
    power.work += 0.5 * (dot(walker.feet_force, ball.velocity + next.velocity) +
                         walker.feet_torque * (ball.spin.z + walker.turn_rate));
    if (walker.has_arrived || !walker.goal || walker.distance > gait(k).law.stand_off + kArrived) continue;
    walker.has_arrived = true;
    arrivals_.emplace(ball.name, clock.time());
  }
}

std::vector<WalkerReport> Walkers::report(const Clock& clock) const {
  std::vector<WalkerReport> reports;
  reports.reserve(walkers_.size());
  for (std::size_t k = 0; k < walkers_.size(); ++k) {
    const Walker& walker = walkers_[k];
    const Body& ball = body(k);
    const Motion now = between({ball.velocity, ball.spin}, balls_.next(bodies_[k]), clock.share());
    const double speed = dot(now.velocity, walker.facing);
    reports.push_back({bodies_[k], std::atan2(walker.facing.y, walker.facing.x), now.spin.z, speed,
                       laws::forward_force(gait(k).law, ball.mass, speed, walker.pace),
                       laws::side_force(ball.mass, speed, now.spin.z)});
  }
  return reports;
}

}  // namespace trundle
