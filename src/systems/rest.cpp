#include "systems/rest.hpp"

#include <fmt/format.h>

#include "systems/control.hpp"
#include "systems/drivers.hpp"
#include "systems/servos.hpp"
#include "systems/sources.hpp"

namespace trundle {
namespace {

double lowest_of(const Bounds& bounds, const Vec3& up) {
  double height = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (up[axis] != 0) height += min(up[axis] * bounds.low[axis], up[axis] * bounds.high[axis]);
  }
  return height;
}

// From now on. A wall without end holds nothing up.
double lowest_of(const Shape& shape, const SurfaceMotion& motion, double now, const Vec3& up) {
  if (motion.varies() && (!motion.is_steady_after(now) || is_servo_travelling(motion))) return -kInfinity;
  const Pose pose = motion.pose_at(now);
  const bool spins = motion.spin_at(now) != Vec3{};
  if (const auto* plane = std::get_if<PlaneShape>(&shape)) {
    const bool is_wall = !spins && dot(pose.direction_to_world(plane->normal), up) < 1e-9;
    return is_wall ? kInfinity : -kInfinity;
  }
  if (dot(motion.drift_at(now), up) < 0) return -kInfinity;
  const double lowest = spins ? dot(motion.pivot_at(now), up) - reach_from_pivot(shape, motion)
                              : lowest_of(bounds_of(shape, pose), up);
  return lowest - 2 * length(motion.shake_amplitude);
}

// The precise solver marks no body as settled, and gives only those that are a time of rest.
bool is_still_now(const RunView& run, const SphereReport& sphere) {
  if (sphere.fixed) return true;
  if (const auto body = run.state.bodies.find(sphere.id)) {
    const BodyDynamics& own = run.state.bodies.dynamics[*body];
    return run.model.world.is_precise ? own.rest_since.has_value() : own.settled;
  }
  return length(from_public(sphere.velocity)) <= still_speed_of_grains(run.state) &&
         length(from_public(sphere.spin)) <= kStillGrainRate;
}

FallSurvey survey_falls(const RunView& run) {
  FallSurvey survey(run.model, run.state, time_of(run));
  if (!survey.is_open()) return survey;
  for_each_sphere(run, [&](const SphereReport& sphere) {
    survey.add(sphere.id, from_public(sphere.position), from_public(sphere.velocity), sphere.radius,
               is_still_now(run, sphere));
  });
  return survey;
}

bool has_fallen(const FallSurvey& survey, const SphereReport& sphere) {
  return survey.has_fallen(sphere.id, from_public(sphere.position), from_public(sphere.velocity),
                           sphere.radius);
}

bool force_is_due(const AppliedForce& force, double time) {
  return force.from >= time ||
         (force.until >= time && (force.until < kInfinity || force.formula.uses(AppliedForce::kTime)));
}

bool surface_is_near(const RunView& run, std::uint32_t index, double time, const Vec3& centre, double reach) {
  const Model& model = run.model;
  const Surface& surface = model.surfaces[index];
  const Pose pose = run.state.surfaces.motions[index].pose_at(time);
  bool is_near = false;
  for_each_face_near(index, surface.shape, PlacedSurface{pose, {surface.shape, pose, model.world.cell}},
                     centre, reach, [&](const Face& /*face*/) { is_near = true; });
  return is_near;
}

// When a moving surface may first touch a sphere that stands still. It goes ahead in strides that grow while
// the surface is further off than it can move in one, and gives up where `tries` runs out.
double arrival_at(const RunView& run, std::uint32_t index, const SphereReport& sphere, int& tries) {
  const Surface& surface = run.model.surfaces[index];
  const SurfaceMotion& motion = run.state.surfaces.motions[index];
  const Vec3 centre = from_public(sphere.position);
  double time = time_of(run);
  // What is still on a moving surface, as at the middle of a turntable, stays so.
  const auto body = run.state.bodies.find(sphere.id);
  if (body
          ? std::ranges::count(run.state.bodies.dynamics[*body].contacts, index, &SurfaceContact::surface) > 0
          : run.state.particles.clumps.empty() && surface_is_near(run, index, time, centre, sphere.radius))
    return kInfinity;
  const double end = min(surface.period.until, run.model.world.duration.value_or(time + 60));
  for (double stride = sphere.radius; time < end; --tries) {
    if (tries <= 0 || stride < 1e-3 * sphere.radius) return time;
    if (surface_is_near(run, index, time, centre, sphere.radius + stride)) {
      stride /= 4;
      continue;
    }
    time += stride / motion.top_speed(length(centre - motion.pivot_at(time)) + stride, time, time);
    stride *= 2;
  }
  return kInfinity;
}

// What rides on a surface stays there only if it goes round or along with all else, on a skin without end.
bool rides_for_ever(const RunView& run, std::size_t body) {
  const Model& model = run.model;
  if (model.surfaces.size() > 1 || !model.outlets.empty() || run.particles.size() > 0 ||
      std::ranges::any_of(run.state.bodies.all, &Body::fixed) ||
      run.state.bodies.dynamics[body].contacts.empty())
    return false;
  return run.state.surfaces.bodies.front().now.belt == Vec3{} ||
         std::holds_alternative<PlaneShape>(model.surfaces.front().shape);
}

bool is_carried(const RunView& run, std::size_t body) {
  return length(run.state.bodies.all[body].velocity) > 1000 * kStill &&
         run.state.bodies.dynamics[body].settled;
}

// What has changed in the last few steps may not have been felt yet.
bool motion_is_due(const State& state) {
  const double lately = state.clock.time() - 4 * max(state.stepping.plan.step, state.clock.elapsed());
  return std::ranges::any_of(state.surfaces.varying, [&](std::uint32_t k) {
    const SurfaceMotion& motion = state.surfaces.motions[k];
    return !motion.is_steady_after(max(lately, 0.0)) ||
           (is_servo_travelling(motion) && state.surfaces.placed[k].exists);
  });
}

bool changes_are_due(const Model& model, const State& state) {
  return sources_have_more(state.flow) || motion_is_due(state) || state.surfaces.next_change < kInfinity ||
         std::ranges::any_of(
             model.forces.applied,
             [&](const AppliedForce& force) { return force_is_due(force, state.clock.time()); });
}

// For a scene in which all is still: a time at which a moving surface may bring a change, or infinity if none
// does within the duration.
double next_arrival(const RunView& run) {
  if (!run.state.surfaces.any_moves()) return kInfinity;
  for (std::size_t i = 0; i < run.state.bodies.size(); ++i) {
    if (is_carried(run, i) && !rides_for_ever(run, i)) return time_of(run);
  }
  std::vector<std::uint32_t> movers;
  for (std::uint32_t k = 0; k < run.model.surfaces.size(); ++k) {
    const SurfaceMotion& motion = run.state.surfaces.motions[k];
    // A servo that has reached its force stays, once what it presses on does.
    const double now = time_of(run);
    if (motion.drift_at(now) != Vec3{} || motion.spin_at(now) != Vec3{} || motion.shakes())
      movers.push_back(k);
  }
  const FallSurvey falls = survey_falls(run);
  double first = kInfinity;
  int tries = 1'000'000;
  // Any arrival will do, since the run looks again from then on.
  for_each_sphere(run, [&](const SphereReport& sphere) {
    if (first < kInfinity || sphere.fixed || sphere.radius == 0 || has_fallen(falls, sphere)) return;
    const auto body = run.state.bodies.find(sphere.id);
    if (body && is_carried(run, *body)) return;
    for (const std::uint32_t k : movers) first = min(first, arrival_at(run, k, sphere, tries));
  });
  return first;
}

std::string title_of(const RunView& run, std::uint64_t id) {
  const auto body = run.state.bodies.find(id);
  return body ? run.state.bodies.all[*body].title() : "grain " + quoted_text(run.model.grain_name(id));
}

// The few that come first, of what may be millions.
class Leaders {
 public:
  void add(double rank, const SphereReport& sphere) {
    ++count_;
    first_.emplace_back(std::pair(rank, sphere.id), sphere);
    std::ranges::sort(first_, {}, [](const auto& entry) { return entry.first; });
    if (first_.size() > 3) first_.pop_back();
  }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::string told(const std::function<std::string(const SphereReport&)>& tell,
                                 std::string_view between) const {
    std::vector<std::string> parts;
    parts.reserve(first_.size() + 1);
    for (const auto& [rank, sphere] : first_) parts.push_back(tell(sphere));
    if (count_ > first_.size()) parts.push_back(fmt::format("and {} more", count_ - first_.size()));
    return fmt::format("{}", fmt::join(parts, between));
  }

 private:
  std::vector<std::pair<std::pair<double, std::uint64_t>, SphereReport>> first_;
  std::size_t count_ = 0;
};

std::string way_of_moving(const RunView& run, const SphereReport& sphere) {
  const Vec3 velocity = from_public(sphere.velocity), spin = from_public(sphere.spin);
  const double speed = length(velocity), turning = sphere.radius * length(spin);
  const auto body = run.state.bodies.find(sphere.id);
  if (!body || run.state.bodies.dynamics[*body].contacts.empty()) {
    if (turning > 10 * speed) return fmt::format("spins at {:.3g} rad/s", length(spin));
    const bool touches = !body || std::ranges::any_of(run.state.bodies.pairs, [&](const BodyPair& pair) {
      return pair.depth > 0 && (pair.ids.first == sphere.id || pair.ids.second == sphere.id);
    });
    return fmt::format("moves at {:.3g} m/s{}", speed, touches ? "" : ", touching nothing");
  }
  const SurfaceContact& contact = run.state.bodies.dynamics[*body].contacts.front();
  const Surface& surface = run.model.surfaces[contact.surface];
  const SurfaceVelocity<double>& ground = run.state.surfaces.bodies[contact.surface].now;
  const Vec3 relative = velocity - ground.at(from_public(sphere.position) + contact.lever(), contact.normal);
  const Vec3 along = tangential(relative, contact.normal), turn = spin - ground.spin;
  const double bounce = abs(dot(relative, contact.normal));
  const std::string name = quoted_text(surface.name);
  if (sphere.radius * abs(dot(turn, contact.normal)) > 10 * length(relative))
    return fmt::format("spins on {} at {:.3g} rad/s, which twisting_friction slows", name, length(turn));
  if (bounce >= length(along))
    return fmt::format("bounces on {} at {:.3g} m/s, which a lower restitution damps", name, bounce);
  const bool rolls = length(along + cross(turn, contact.lever())) < 0.1 * length(along);
  return fmt::format("{} on {} at {:.3g} m/s, which {} slows", rolls ? "rolls" : "slides", name,
                     length(along), rolls ? "rolling_friction" : "friction");
}

std::string what_is_awaited(const RunView& run) {
  if (sources_have_more(run.state.flow)) return "a source has more to give";
  if (run.state.surfaces.next_change < kInfinity) return "a surface has yet to appear or vanish";
  if (motion_is_due(run.state)) return "a surface's motion has yet to change, or a servo to reach its force";
  if (changes_are_due(run.model, run.state)) return "a [force] has yet to begin or end, or changes with t";
  for (std::size_t i = 0; i < run.state.bodies.size(); ++i) {
    if (is_carried(run, i)) return run.state.bodies.all[i].title() + " rides on a moving surface";
  }
  return run.state.surfaces.any_moves() ? "a surface moves" : "things have only just stopped";
}

}  // namespace

FallSurvey::FallSurvey(const Model& model, const State& state, double now)
    : model_(model), state_(state), now_(now) {
  const World& world = model.world;
  if (world.gravity == Vec3{}) return;
  up_ = -normalized(world.gravity);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (world.cell.period[axis] > 0 && up_[axis] != 0) return;
  }
  floor_ = kInfinity;
  for (std::size_t k = 0; k < model.surfaces.size(); ++k) {
    const Surface& surface = model.surfaces[k];
    // A gate that has vanished holds nothing, but it is something to have fallen from.
    const double lowest = lowest_of(surface.shape, state.surfaces.motions[k], now, up_);
    floor_ = min(floor_, now < surface.period.until || lowest > -kInfinity
                             ? lowest
                             : dot(surface.motion.start.position, up_));
  }
  for (const Outlet& outlet : model.outlets) floor_ = min(floor_, lowest_of(outlet.region.bounds(), up_));
}

bool FallSurvey::falls_freely(std::uint64_t id, const Vec3& velocity) const {
  const Forces& forces = model_.forces;
  const auto pushes = [&](const AppliedForce& force) { return force.on.has(id) && force.until > now_; };
  const auto ties = [&](const Spring& spring) {
    return (spring.ends[0] == id || spring.ends[1] == id) && !broken_at(state_, spring);
  };
  const auto attracts = [&](const PairForce& force) { return force.on.has(id) && force.cutoff == kInfinity; };
  const auto lifts = [&](const Drag& drag) { return drag.on.has(id) && dot(drag.wind, up_) > 0; };
  return dot(velocity, up_) < 0 && !model_.joints.hold(id) && std::ranges::none_of(forces.applied, pushes) &&
         std::ranges::none_of(forces.springs, ties) && std::ranges::none_of(forces.pairs, attracts) &&
         std::ranges::none_of(forces.drags, lifts) && held_load(state_, id).is_zero();
}

void FallSurvey::add(std::uint64_t id, const Vec3& position, const Vec3& velocity, double radius,
                     bool is_still) {
  if (is_still) {
    floor_ = min(floor_, dot(position, up_) - radius);
  } else if (highest_mover_ < kInfinity) {
    highest_mover_ =
        falls_freely(id, velocity) ? max(highest_mover_, dot(position, up_) + radius) : kInfinity;
  }
}

bool FallSurvey::has_fallen(std::uint64_t id, const Vec3& position, const Vec3& velocity,
                            double radius) const {
  return floor_ < kInfinity && dot(position, up_) + radius < floor_ && falls_freely(id, velocity);
}

bool FallSurvey::only_the_fallen_move() const {
  return floor_ < kInfinity && highest_mover_ > -kInfinity && highest_mover_ < floor_;
}

void look_for_falls(const RunView& run, Resting& resting) {
  resting.only_falls_for = survey_falls(run).only_the_fallen_move() ? resting.only_falls_for + 1 : 0;
}

bool nothing_is_coming(const RunView& run) {
  return run.state.clock.time() >= run.state.resting.next_look && !changes_are_due(run.model, run.state) &&
         next_arrival(run) == kInfinity;
}

bool wait_is_over(const RunView& run, Resting& resting) {
  constexpr double kStepsBetweenLooks = 256;
  const Clock& clock = run.state.clock;
  if (clock.time() < resting.next_look || changes_are_due(run.model, run.state)) return false;
  const double arrival = next_arrival(run);
  if (arrival == kInfinity) return true;
  resting.next_look = max(arrival, clock.time() + kStepsBetweenLooks * clock.step());
  return false;
}

std::optional<std::string> tell_of_fallen(const RunView& run) {
  const FallSurvey survey = survey_falls(run);
  if (!survey.is_open()) return std::nullopt;
  Leaders fallen;
  for_each_sphere(run, [&](const SphereReport& sphere) {
    if (!is_still_now(run, sphere) && has_fallen(survey, sphere)) fallen.add(0, sphere);
  });
  if (fallen.count() == 0) return std::nullopt;
  return fallen.told([&](const SphereReport& sphere) { return title_of(run, sphere.id); }, ", ") +
         " fell off, with nothing below to land on; the run does not wait for what falls";
}

std::string tell_of_unrest(const RunView& run) {
  const FallSurvey survey = survey_falls(run);
  Leaders fastest;
  for_each_sphere(run, [&](const SphereReport& sphere) {
    if (is_still_now(run, sphere) || has_fallen(survey, sphere)) return;
    fastest.add(-length(from_public(sphere.velocity)) - sphere.radius * length(from_public(sphere.spin)),
                sphere);
  });
  if (fastest.count() == 0) return what_is_awaited(run);
  return fastest.told(
      [&](const SphereReport& sphere) { return title_of(run, sphere.id) + " " + way_of_moving(run, sphere); },
      "; ");
}

}  // namespace trundle
