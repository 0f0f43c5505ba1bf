#include "systems/walkers/walkers.hpp"

#include <fmt/format.h>

#include <utility>

#include "laws/walking.hpp"
#include "systems/walkers/progress.hpp"
#include "systems/walkers/surroundings.hpp"
#include "systems/walkers/wayfinder.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr std::uint32_t kNoBody = UINT32_MAX;
constexpr double kLongestLookInterval = 0.1;  // s.
// At one look in so many, walkers note where moving walls have got to, and each searches for a shorter way.
constexpr std::uint64_t kLooksInRound = 10;
// The last of the way is covered ever more slowly, so a walker has arrived this far from its stand-off, in m.
constexpr double kArrived = 0.1;

Vec3 facing_of(const Quaternion& q) {
  const auto& [x, y, z] = q.v;
  const Vec3 along{1 - 2 * (y * y + z * z), 2 * (x * y + q.w * z), 0};
  return x == 0 && y == 0 ? along : normalized(along);
}

// The library's arc tangent of two numbers is far slower than that of one.
double bearing_of(double across, double ahead) {
  return ahead > 0 ? std::atan(across / ahead) : across == 0 && ahead == 0 ? 0 : std::atan2(across, ahead);
}

// Cayley's form, which keeps the length exactly and the angle to third order.
inline Vec3 turned(const Vec3& a, double angle) {
  const double t = 0.5 * angle;
  return (1 / (1 + t * t)) * ((1 - t * t) * a + (2 * t) * walking::left_of(a));
}

[[gnu::noinline]] double own_law(const lang::Formula& formula,
                                 const std::array<double, Gait::kLawInputs>& inputs, const Body& body) {
  double value = 0;
  formula.evaluate(inputs, {&value, 1});
  if (std::isfinite(value)) return value;
  throw RunError(body.origin.message(fmt::format("a law of {} is not a finite number at t = {:.6g} s",
                                                 quoted_text(body.name), inputs.back())));
}

void update_landmarks(std::vector<Landmark> now, Crowd& crowd) {
  const auto is_same_thing = [](const Landmark& a, const Landmark& b) {
    return a.is_body == b.is_body && a.which == b.which;
  };
  if (crowd.looks % kLooksInRound == 0 || !std::ranges::equal(now, crowd.landmarks, is_same_thing))
    crowd.landmarks = std::move(now);
}

// Returns false if the way is shut for now, though it may open.
bool find_way(walking::Wayfinder& wayfinder, const Gait& gait, const Body& body, bool compares,
              Walker& walker) {
  constexpr double kReached = 1, kNear = 2;  // m.
  const Vec3 from = walking::flat(body.position);
  const auto leg = [&](std::uint32_t k) { return wayfinder.destination(*body.gait, k, *walker.goal); };
  if (walker.next_point < gait.route.size()) {
    const walking::FloorPlan& plan = wayfinder.plan_of(*body.gait);
    const double distance = length(gait.route[walker.next_point] - from);
    if (distance <= kNear &&
        leg(walker.next_point + (distance <= kReached ? 0 : 1)).in_sight_from(plan, from)) {
      ++walker.next_point;
      walker.way = {};
      walker.least_way = kInfinity;
    }
  }
  const walking::Destination destination = leg(walker.next_point);
  std::optional<Way> way;
  bool is_open = true;
  if (gait.law.bearing == 0) {
    way = wayfinder.find(*body.gait, false, destination, from, walker.way, compares);
    if (!way) {
      way = wayfinder.find(*body.gait, true, destination, from, walker.way, compares);
      is_open = !way;
    }
  }
  walker.way = way ? *way : destination.straight_from(from);
  return is_open;
}

}  // namespace

// What a walker works out anew in each step.
struct Walkers::Steering {
  std::uint32_t body = 0, goal_body = kNoBody;
  Vec3 aim{};
  double distance = 0, way_left = 0, turn_rate = 0;
  Vec3 feet_force{};
  double feet_torque = 0;
};

struct Walkers::Caches {
  Caches(const Model& model, const Crowd& crowd) : wayfinder(model, crowd.charts) {}

  walking::Wayfinder wayfinder;
  walking::Surroundings surroundings;
  std::vector<const walking::FloorPlan*> plans;  // For each walker, during a look.
  double look_interval = kLongestLookInterval;
};

Walkers::Walkers(const Model& model, State& state, const Workers& workers)
    : model_(model),
      state_(state),
      crowd_(state.crowd),
      workers_(workers),
      caches_(std::make_unique<Caches>(model, state.crowd)) {
  // No one walks further than its radius without a look.
  for (const Gait& own : model.gaits) {
    if (!own.people.empty())
      caches_->look_interval = min(caches_->look_interval, own.largest_radius / own.law.speed);
  }
}

Walkers::~Walkers() = default;

const Body& Walkers::body(std::size_t k) const { return state_.bodies.all[steering_[k].body]; }

void Walkers::restart() {
  if (model_.gaits.empty()) return;
  const std::span<const Body> balls = state_.bodies.all;
  std::vector<Walker>& walkers = crowd_.walkers;
  const std::vector<Walker> before = std::exchange(walkers, {});
  auto old = before.begin();
  walkers.reserve(before.size());
  steering_.clear();
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    if (!balls[i].gait) continue;
    while (old != before.end() && old->id < balls[i].id) ++old;
    walkers.push_back(old != before.end() && old->id == balls[i].id ? *old : Walker{balls[i].id});
    const auto* goal = std::get_if<Gait::ToBody>(&model_.gaits[*balls[i].gait].goal);
    steering_.push_back({i, goal != nullptr && goal->id != balls[i].id
                                ? state_.bodies.find(goal->id).value_or(kNoBody)
                                : kNoBody});
  }
}

void Walkers::steer(const StepContext& context) {
  if (context.clock.has_reached(crowd_.next_look)) look_round(context);
  workers_.for_stretches(steering_.size(),
                         [&](std::size_t begin, std::size_t end) { steer_some(context, begin, end); });
}

// Each stage is a long chain of divisions and roots. Taken a few walkers at a time, the chains overlap in the
// processor while the walkers are still in its nearest cache.
[[gnu::flatten]] void Walkers::steer_some(const StepContext& context, std::size_t begin, std::size_t end) {
  constexpr std::size_t kBatch = 16;
  for (std::size_t first = begin; first < end; first += kBatch) {
    const std::size_t last = std::min(end, first + kBatch);
    for (std::size_t k = first; k < last; ++k) {
      find_goal(context, k);
      aim(k);
    }
    for (std::size_t k = first; k < last; ++k) decide(context.clock, k);
    for (std::size_t k = first; k < last; ++k) push_off(context.clock, k);
  }
}

// Like people, walkers take in their surroundings only some ten times a second. They steer all the time.
void Walkers::look_round(const StepContext& context) {
  using Kind = walking::Sighted::Kind;
  auto& [wayfinder, surroundings, plans, interval] = *caches_;
  const std::span<const Body> bodies = state_.bodies.all;
  const double time = context.clock.time();
  update_landmarks(walking::find_landmarks(model_, context.surfaces, bodies), crowd_);
  wayfinder.use(crowd_.landmarks, bodies);
  surroundings.sighted.clear();
  for (const Body& each : bodies) {
    // What is fixed is on the floor plan, and what flies overhead is in no one's way.
    const bool is_seen = each.gait || (!each.fixed && abs(each.position.z) < each.radius + 0.4);
    surroundings.sighted.push_back(
        {walking::flat(each.position), walking::flat(each.velocity), is_seen ? each.radius : 0});
  }
  plans.resize(steering_.size());
  for (std::size_t k = 0; k < steering_.size(); ++k) {
    Walker& walker = crowd_.walkers[k];
    const Steering& steering = steering_[k];
    const Gait::Person& person = gait(k).person(walker.id);
    plans[k] = &wayfinder.plan_of(*body(k).gait);
    find_goal(context, k);
    aim(k);
    const double before = steering.distance;
    const bool compares = crowd_.looks == 0 || (crowd_.looks + walker.id) % kLooksInRound == 0;
    const bool is_open = walker.goal && find_way(wayfinder, gait(k), body(k), compares, walker);
    aim(k);
    walking::Sighted& seen = surroundings.sighted[steering.body];
    const bool stands =
        !walker.goal || (person.speed == 0 && !gait(k).speed_law) || !context.clock.has_reached(person.from);
    seen.kind = stands ? Kind::kStanding : steering.way_left <= kArrived ? Kind::kArrived : Kind::kWalking;
    if (seen.kind == Kind::kWalking && walker.least_way == walking::kAsNearAsItCan)
      seen.kind = Kind::kGathered;
    const bool strives = seen.kind == Kind::kWalking && is_open && gait(k).makes_for_goal();
    // Whoever keeps up with a goal that moves gets no nearer, and is not stalled.
    if (!strives || (steering.goal_body != kNoBody && length(bodies[steering.goal_body].velocity) > 0.05) ||
        (std::holds_alternative<Gait::ToSurface>(gait(k).goal) && length(body(k).velocity) > 0.05))
      walker.least_way = kInfinity;
    walking::note_progress(model_.world.cell, time, before, steering.distance, person.radius, walker);
    seen.way = min(steering.distance, steering.way_left);
    seen.aim = steering.aim;
    seen.goal =
        steering.goal_body != kNoBody ? bodies[steering.goal_body].position : walker.goal.value_or(Vec3{});
    // News takes a look to pass down a queue, which must not count as a delay.
    seen.gained_at = min(time, walker.gained_at + interval);
    seen.delay = time - walker.gained_at;
    seen.retreat = max(0.0, -walker.outlook.gap);
  }
  surroundings.sort(model_.world.cell, model_.gaits[0].law.sight, workers_);
  workers_.for_stretches(steering_.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      Walker& walker = crowd_.walkers[k];
      caches_->surroundings.look({steering_[k].body, steering_[k].goal_body, gait(k), *caches_->plans[k],
                                  walker.facing, gait(k).person(walker.id).speed},
                                 model_.world.cell, walker);
    }
  });
  if (++crowd_.looks % kLooksInRound == 0) {
    wayfinder.tidy();
    walking::warn_of_stall(model_, state_);
  }
  crowd_.charts = wayfinder.charts();
  walking::take_census(model_, state_);
  crowd_.next_look = time + interval;
}

void Walkers::find_goal(const StepContext& context, std::size_t k) {
  Walker& walker = crowd_.walkers[k];
  const Vec3& position = body(k).position;
  if (const std::uint32_t goal = steering_[k].goal_body; goal != kNoBody) {
    walker.goal =
        walking::flat(position + model_.world.cell.shortest(state_.bodies.all[goal].position - position));
  } else if (const auto* point = std::get_if<Vec3>(&gait(k).goal)) {
    walker.goal = *point;
  } else if (const auto* surface = std::get_if<Gait::ToSurface>(&gait(k).goal)) {
    walker.goal = walking::flat(context.surfaces.placed[surface->index].pose.position);
  } else if (const auto* outlets = std::get_if<Gait::ToOutlets>(&gait(k).goal)) {
    walker.goal =
        walking::flat(model_.outlets[outlets->indices[0]].region.bounds().low);  // It only stands for them.
  }
}

void Walkers::aim(std::size_t k) {
  Walker& walker = crowd_.walkers[k];
  Steering& steering = steering_[k];
  const Gait& own = gait(k);
  walker.facing = facing_of(body(k).rotation);
  steering.aim = {};
  steering.distance = steering.way_left = 0;
  if (!walker.goal) return;
  const bool leaves = std::holds_alternative<Gait::ToOutlets>(own.goal),
             is_on_route = walker.next_point < own.route.size();
  if (walker.way.node == Way::kStraight && !leaves && !is_on_route) walker.way.point = *walker.goal;
  const Vec3 offset = walker.way.point - walking::flat(body(k).position);
  const double to_point = length(offset);
  if (to_point > 1e-9) steering.aim = (1 / to_point) * offset;
  steering.distance = to_point + walker.way.after;
  if (is_on_route) {
    const Vec3 end = caches_->wayfinder.destination(*body(k).gait, UINT32_MAX, *walker.goal)
                         .straight_from(own.route.back())
                         .point;
    steering.distance += own.route_after[walker.next_point] + length(end - own.route.back());
  }
  steering.way_left = leaves ? kInfinity : steering.distance - own.law.stand_off;
}

void Walkers::decide(const Clock& clock, std::size_t k) {
  Walker& walker = crowd_.walkers[k];
  Steering& steering = steering_[k];
  const Gait& own = gait(k);
  const Gait::Person& person = own.person(walker.id);
  steering.turn_rate = walker.pace = 0;
  if ((!walker.goal && !own.turn_law && !own.speed_law) || !clock.has_reached(person.from)) return;
  const double across = walking::turn(walker.facing, steering.aim), ahead = dot(walker.facing, steering.aim);
  const laws::Senses senses{.goal_bearing = bearing_of(across, ahead),
                            .distance = steering.distance,
                            .way_left = steering.way_left,
                            .speed = dot(body(k).velocity, walker.facing),
                            .free_speed = person.speed,
                            .delay = clock.time() - walker.gained_at};
  const laws::Outlook& outlook = walker.outlook;
  const double error =
      walker.goal ? laws::heading_error(own.law, senses, outlook) : outlook.veer - own.law.bearing;
  const std::array inputs{error,         senses.goal_bearing, senses.distance, outlook.left,
                          outlook.right, outlook.gap,         senses.speed,    clock.time()};
  const double rate = own.turn_law ? own_law(*own.turn_law, inputs, body(k))
                                   : laws::turn_rate(own.law, senses, error, clock.step());
  steering.turn_rate = std::clamp(rate, -own.law.turn_limit, own.law.turn_limit);
  if (own.speed_law) {
    walker.pace = own_law(*own.speed_law, inputs, body(k));
  } else {
    const bool steers = !own.turn_law && own.law.turn_gain > 0;
    walker.pace =
        laws::pace(own.law, senses, outlook) *
        (steers ? laws::share_while_turning(senses.distance > kArrived ? error : senses.goal_bearing) : 1);
  }
}

// In the walker's own frame the speeds only relax. Turning the forward speed with that frame is the side
// force.
void Walkers::push_off(const Clock& clock, std::size_t k) {
  Walker& walker = crowd_.walkers[k];
  Steering& steering = steering_[k];
  const Body& ball = body(k);
  const Vec3 faced = turned(walker.facing, -ball.spin.z * clock.lag());
  const Vec3 will_face = turned(walker.facing, 0.5 * steering.turn_rate * clock.step());
  const double kept = laws::left_after(gait(k).law, clock.kick());
  const double forward = walker.pace + kept * (dot(ball.velocity, faced) - walker.pace);
  const Vec3 velocity = forward * will_face +
                        (kept * dot(ball.velocity, walking::left_of(faced))) * walking::left_of(will_face);

  Load& load = state_.bodies.load(steering.body);
  steering.feet_force = ball.mass * ((1 / clock.kick()) * (velocity - ball.velocity) - model_.world.gravity);
  steering.feet_force.z -= load.elastic.z + load.lossy.z;
  load.elastic += steering.feet_force;
  steering.feet_torque = ball.inertia.z.z * (steering.turn_rate - ball.spin.z) / clock.kick();
  load.torque = {0, 0, steering.feet_torque};
}

void Walkers::keep_level(const Clock& clock, Ledger& power) {
  for (std::size_t k = 0; k < crowd_.walkers.size(); ++k) {
    Walker& walker = crowd_.walkers[k];
    Steering& steering = steering_[k];
    const Body& ball = body(k);
    const Motion next{walking::flat(state_.bodies.next(steering.body).velocity), {0, 0, steering.turn_rate}};
    state_.bodies.dynamics[steering.body].next = next;
    state_.bodies.load(steering.body)
        .torque = {};  // Any other torque is taken by the feet, and theirs is no loss.
    power.work += 0.5 * (dot(steering.feet_force, ball.velocity + next.velocity) +
                         steering.feet_torque * (ball.spin.z + steering.turn_rate));
    if (!clock.has_reached(gait(k).person(walker.id).from))
      state_.bodies.dynamics[steering.body].settled = false;
    if (walker.has_arrived || !walker.goal || steering.way_left > kArrived) continue;
    walker.has_arrived = true;
    crowd_.arrivals.emplace(ball.name, clock.time());
  }
}

}  // namespace trundle
