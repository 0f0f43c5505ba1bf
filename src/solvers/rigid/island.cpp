#include "solvers/rigid/island.hpp"

#include <fmt/format.h>

#include "trundle/errors.hpp"

namespace trundle::rigid {
namespace {

// In one substep, in radians: a body that is no sphere, and a loaded normal.
constexpr double kWidestTurn = 0.1, kWidestBend = 0.005;

bool is_zero(const Motion& motion) { return motion.velocity == Vec3{} && motion.spin == Vec3{}; }

bool is_loaded(std::span<const Point> points) {
  return std::ranges::any_of(points, [](const Point& point) { return point.force > 0; });
}

}  // namespace

double free_acceleration(const Stage& stage, std::uint32_t mover) {
  const Body& body = stage.bodies[mover];
  const Traits& own = stage.traits[mover];
  const auto& [force, torque] = stage.movers[mover].push;
  double most = length(stage.model.world.gravity);
  if (force != Vec3{} || torque != Vec3{})
    most += length(force) / body.mass + own.reach * length(own.root.mix_of_rows(own.root * torque));
  if (!own.is_jointed) return most;
  const auto& [linear, angular] = stage.movers[mover].acceleration;
  return max(most, length(linear) + own.swing * length(angular));
}

Island::Island(const Stage& stage, std::span<const std::uint32_t> members, double time, Outcome& outcome)
    : stage_(stage), members_(members), time_(time), outcome_(outcome) {
  constexpr double kFewBodies = 3, kFewBalls = 24;
  bool has_shapes = false;
  double things = 0;  // A mechanism counts as one, and a little for each further link.
  for (const std::uint32_t i : members_) {
    acceleration_ = max(acceleration_, free_acceleration(stage, i));
    has_shapes = has_shapes || stage.bodies[i].solid;
    has_joints_ = has_joints_ || stage.traits[i].is_jointed;
    for (const std::uint32_t k : stage.traits[i].joints) {
      if (stage.connections[k].closes_loop) closers_.push_back(k);
    }
    const auto joins_movers = [&](std::uint32_t k) {
      return stage.connections[k].moves == std::array{true, true};
    };
    things += std::ranges::any_of(stage.traits[i].joints, joins_movers) ? 0.2 : 1;
  }
  is_shower_ = things > (has_shapes ? kFewBodies : kFewBalls);
  shortest_ = stage.step * (is_shower_ ? min(0.5, things / 64) : 1e-4);
}

double Island::kinetic_energy() const {
  double twice = 0;
  for (const std::uint32_t i : members_) {
    const Body& body = stage_.bodies[i];
    const Mover& mover = stage_.movers[i];
    const Vec3 spin =
        stage_.traits[i].tumbles ? rotate(inverse(mover.rotation), mover.motion.spin) : mover.motion.spin;
    twice += body.mass * length_squared(mover.motion.velocity) + dot(spin, body.inertia * spin);
  }
  return 0.5 * twice;
}

void Island::settle() {
  const double duration = stage_.step / 16;
  find_contacts(stage_.step, true);
  const auto note_motions = [&] {
    for (const std::uint32_t i : members_) stage_.traits[i].start_motion = stage_.movers[i].motion;
  };
  note_motions();
  if (has_joints_) {  // Velocities that the joints do not allow are shared out at once.
    place_joints();
    weigh_joints();
    note_joint_speeds();
    meet_joints();
    note_joint_speeds();
    note_motions();
  }
  // Twice, since the patches and the centres of pressure follow from the loads.
  for (int round = 0; round < 2; ++round) {
    choose_rows(2 * duration);
    for_each_link([&](const Link& link) {
      for (Point& point : points_of(link)) {
        point.is_row = touches(link, point) && abs(point.speed) < link.patch->least_bounce;
        point.bias = -point.speed;
        if (!point.is_row) point.impulse = 0;
      }
    });
    foresee_joints(0);
    kick(2 * duration);
    open_joints();
    solve(Solve::kSettling, duration);
    show_joint_forces();
    for_each_link([&](const Link& link) {
      for (Point& point : points_of(link)) point.force = point.impulse / duration;
      for (std::size_t k = 0; k < 5; ++k) link.patch->friction[k] = link.patch->impulse[k] / duration;
    });
    for (const std::uint32_t i : members_) {
      Mover& mover = stage_.movers[i];
      const Motion& start = stage_.traits[i].start_motion;
      mover.acceleration = {(mover.motion.velocity - start.velocity) / duration,
                            (mover.motion.spin - start.spin) / duration};
      mover.motion = start;
    }
  }
}

void Island::advance(double duration) {
  constexpr int kManySubsteps = 200;
  const double end = time_ + duration;
  if (std::ranges::any_of(members_, [&](std::uint32_t i) { return stage_.movers[i].is_asleep; }))
    find_contacts(stage_.step);
  for (const std::uint32_t i : members_) {
    const auto [impulse, angular] = std::exchange(stage_.movers[i].jolt, {});
    if (impulse != Vec3{} || angular != Vec3{}) push(i, impulse, angular);
  }
  place_joints();
  weigh_joints();
  int count = 0;
  for (double left = duration; left > 0; left = end - time_ > 1e-9 * duration ? end - time_ : 0) {
    // Ever quicker bounces must not hold up the clock.
    if (++count == kManySubsteps) {
      is_shower_ = true;
      shortest_ = max(shortest_, stage_.step / 64);
    }
    if (resolve_impacts()) find_contacts(stage_.step);
    take_substep(left);
  }
  const auto can_sleep = [&](std::uint32_t i) {
    const Traits& own = stage_.traits[i];
    return is_zero(own.start_motion) && is_zero(own.mean_motion) && is_zero(stage_.movers[i].motion) &&
           !own.nears_moving_surface && !own.is_driven;
  };
  const bool sleeps = std::ranges::all_of(members_, can_sleep);
  for (const std::uint32_t i : members_) {
    stage_.movers[i].is_asleep = sleeps;
    if (sleeps) stage_.movers[i].is_settled = true;
  }
}

// Infinite if there is none. `speed` becomes that of the approach.
double Island::time_to_impact(const Link& link, const Point& point, double& speed) const {
  const auto gain_of = [&](std::uint32_t i, const Vec3& lever) {
    const auto& [linear, angular] = stage_.movers[i].acceleration;
    return dot(linear + cross(angular, lever), point.normal);
  };
  double gain = point.bend + gain_of(link.mover, point.lever);
  if (!link.patch->on_surface) gain -= gain_of(link.patch->other, point.lever + link.patch->apart);
  const double gap = max(point.gap, 0.0), squared = square(point.speed) - 2 * gain * gap;
  speed = abs(point.speed);
  if (squared < 0 || (point.speed >= 0 && gain >= 0)) return kInfinity;
  speed = sqrt(squared);
  return point.speed < 0 ? 2 * gap / (speed - point.speed) : (point.speed + speed) / -gain;
}

// Also notes which points are rows: all but those that wait for an impact, or are too far to close.
double Island::choose_substep(double left) {
  double longest = longest_for_joints(left), to_impact = kInfinity;
  for (const std::uint32_t i : members_) {
    const Body& body = stage_.bodies[i];
    const Traits& own = stage_.traits[i];
    const Mover& mover = stage_.movers[i];
    if (own.swing > 0 || own.is_jointed)
      longest =
          min(longest, (body.solid || own.is_jointed ? 1 : 0.3) * kWidestTurn / length(mover.motion.spin));
  }
  for_each_link([&](const Link& link) {
    const double least = least_bounce(link);
    const bool loaded = is_loaded(points_of(link));
    if (loaded && !is_shower_)
      longest = min(longest, max(kWidestBend / link.patch->turn_rate, stage_.step / 16));
    for (Point& point : points_of(link)) {
      point.speed = parting_speed(link, point);
      point.is_row = point.force > 0;
      if (point.is_row) continue;
      double speed = 0;
      const double time = time_to_impact(link, point, speed);
      const bool waits = speed > least && (point.speed >= 0 || time >= shortest_);
      if (waits) to_impact = min(to_impact, time);
      point.is_row = !waits && point.gap < left * (2 * max(0.0, -point.speed) + 2 * acceleration_ * left) +
                                               1e-6 * size_of(link);
    }
  });
  if (longest < left) longest = left / std::ceil(left / longest);
  return min(longest, max(to_impact, shortest_));
}

void Island::choose_rows(double duration) {
  substep_ = duration;
  for_each_link([&](const Link& link) {
    Patch& patch = *link.patch;
    double force = 0, count = 0;
    for (Point& point : points_of(link)) {
      point.speed = parting_speed(link, point);
      point.impulse = point.is_row ? 0.5 * duration * point.force : 0;
      // A contact that has sunk in is lifted out slowly, since that may not be possible.
      const double gap = abs(point.gap) < 1e-9 * size_of(link) ? 0 : point.gap;
      point.bias = max(gap / duration, point.force > 0 ? -0.1 * acceleration_ * duration : 0) +
                   0.5 * duration * point.bend;
      force += point.force;
      count += point.force > 0 ? 1 : 0;
    }
    if (std::ranges::none_of(points_of(link), &Point::is_row)) return;
    if (patch.count > 1) find_centre(link);
    const PairLaw& pair = law_of(link);
    if (force > 0 && pair.features.twisting && pair.law.patch_radius == 0)
      patch.depth = depth_under(pair, patch.radius, force / count);
    patch.slip = slip_of(link);
    patch.bias = (0.5 * duration) * patch.slip_bend;
    for (std::size_t k = 0; k < 5; ++k) patch.impulse[k] = 0.5 * duration * patch.friction[k];
  });
}

// Half a kick.
void Island::kick(double duration) {
  for (const std::uint32_t i : members_) {
    const Traits& own = stage_.traits[i];
    Mover& mover = stage_.movers[i];
    mover.motion.velocity +=
        (0.5 * duration) * (stage_.model.world.gravity + mover.push.force / stage_.bodies[i].mass);
    if (mover.push.torque != Vec3{})
      mover.motion.spin += (0.5 * duration) * own.root.mix_of_rows(own.root * mover.push.torque);
  }
}

void Island::drift_all(double duration) {
  for (const std::uint32_t i : members_) {
    Traits& own = stage_.traits[i];
    Mover& mover = stage_.movers[i];
    own.mean_motion = mover.motion;
    drift(stage_.bodies[i], own, duration, mover.position, mover.rotation, mover.motion);
    if (mover.motion.spin != Vec3{}) own.place(stage_.bodies[i], mover);
  }
  time_ += duration;
}

// The speeds of the points and patches are those that the drift began with, and a point's bias is its old
// gap.
double Island::review_drift(double duration, bool may_retry) {
  double again = 0;
  bool bends_otherwise = false;
  const bool is_measurable = duration > 1e-3 * stage_.step;
  for_each_link([&](const Link& link) {
    Patch& patch = *link.patch;
    const bool loaded = is_loaded(points_of(link));
    const auto differs = [&](double change, double bend) {
      return abs(change) > 0.01 * acceleration_ + 0.1 * abs(bend);
    };
    for (Point& point : points_of(link)) {
      const double speed = parting_speed(link, point);
      // An impact came sooner than was foreseen.
      if (!point.is_row && point.gap < (is_shower_ ? -0.1 : -1e-4) * size_of(link) && speed < 0) {
        const double time = duration + point.gap / -speed;
        if (max(time, shortest_) < 0.999 * duration)
          again = min(again > 0 ? again : duration, max(time, shortest_));
      }
      if (point.speed == kInfinity || !is_measurable) continue;
      // The two measures agree unless the point has jumped to another corner or edge, which is no bend.
      const double by_speed = (speed - point.speed) / duration;
      const double by_gap = 2 * (point.gap - point.bias - duration * point.speed) / square(duration);
      const double bend = std::clamp(by_gap, min(by_speed, 0.0), max(by_speed, 0.0));
      bends_otherwise = bends_otherwise || (point.impulse > 0 && differs(bend - point.bend, bend));
      point.bend = bend;
    }
    patch.turn_rate = loaded ? patch.turn_rate / duration : 0;
    if (loaded && is_measurable) patch.slip_bend = (slip_of(link) - patch.slip) / duration;
    if (!loaded) patch.slip_bend = {};
  });
  if (!may_retry) return 0;
  return again > 0 ? again : bends_otherwise && !is_shower_ ? duration : 0;
}

// The points keep the bends that the drift has shown.
void Island::go_back() {
  for (const std::uint32_t i : members_) {
    Traits& own = stage_.traits[i];
    Mover& mover = stage_.movers[i];
    mover.position = own.start_position;
    mover.rotation = own.start_rotation;
    mover.motion = own.start_motion;
    own.place(stage_.bodies[i], mover);
    std::swap(mover.contacts, own.other_contacts);
    for (Point& point : mover.contacts.points) {
      for (const Point& later : own.other_contacts.points) {
        if (later.speed == point.speed && later.bias == point.gap) point.bend = later.bend;
      }
    }
  }
  for_each_joint([](Connection& joint, const JointState& /*state*/) { joint.at = joint.start; });
}

// Takes back the first half's impulses, for the second solve to find the whole.
void Island::close_contacts(double duration) {
  for_each_link([&](const Link& link) {
    Patch& patch = *link.patch;
    double first = 0, force = 0, count = 0;
    for (Point& point : points_of(link)) {
      point.is_row =
          point.impulse > 0 || (point.is_row && touches(link, point) && point.gap <= 1e-4 * size_of(link));
      point.bias = 0;
      first += point.impulse;
      force += point.force;
      count += point.impulse > 0 ? 1 : 0;
    }
    patch.bias = {};
    if (first == 0) return;
    const PairLaw& pair = law_of(link);
    if (pair.features.twisting && pair.law.patch_radius == 0)
      patch.depth = depth_under(pair, patch.radius, (force > 0 ? force : 2 * first / duration) / count);
    // A slip that changes little is opposed as it is in the middle of the substep, and not at its end.
    if (abs(2 * first - duration * force) > 0.3 * duration * force) return;
    const Vec3 change = patch.slip - patch.start_slip + (0.5 * duration) * patch.slip_bend;
    if (square(change.x) + square(change.y) < (square(patch.start_slip.x) + square(patch.start_slip.y)) / 16)
      patch.bias = {-change.x, -change.y, 0};
    if (abs(change.z) < abs(patch.start_slip.z) / 4) patch.bias.z = -change.z;
  });
  for_each_link([&](const Link& link) {
    give_impulses(link, -1);
    const bool was_loaded = is_loaded(points_of(link));
    for (Point& point : points_of(link)) point.impulse *= was_loaded ? 2 : 1;
    for (double& impulse : link.patch->impulse) impulse *= was_loaded ? 2 : 1;
  });
}

void Island::note_rest(std::uint32_t i, double duration) {
  Mover& mover = stage_.movers[i];
  const Traits& own = stage_.traits[i];
  const auto size = [&](const Motion& motion) {
    return length(motion.velocity) + own.reach * length(motion.spin);
  };
  bool is_still = is_zero(mover.motion), is_carried = false;
  for (Patch& patch : mover.contacts.patches) {
    if (!patch.on_surface || !stage_.surfaces.bodies[patch.other].moves ||
        !is_loaded(mover.contacts.of(patch)))
      continue;
    is_carried = true;
    is_still =
        size(relative_motion({i, &patch}, patch.centre, patch.normal)) <= kStill + 1e-6 * size(mover.motion);
  }
  mover.is_settled =
      is_still && mover.rest_since && !own.is_driven && (is_carried || is_zero(own.mean_motion));
  if (!is_still) return mover.rest_since.reset();
  if (mover.rest_since) return;
  const double speed = size(own.start_motion);
  mover.rest_since = time_ - duration + (speed == 0 ? 0 : min(duration, speed / size(mover.acceleration)));
}

// No impulses keep a thing out of surfaces that close in on it.
void Island::refuse_crushing(const Link& link) const {
  for (const Point& point : points_of(link)) {
    if (point.gap > -0.25 * size_of(link) || point.impulse == 0 ||
        parting_speed(link, point) >= -acceleration_ * stage_.step / 100)
      continue;
    const Patch& patch = *link.patch;
    throw RunError(fmt::format(
        "the run failed at t = {:.6g} s: {} is crushed against {}, and a rigid thing cannot give way. "
        "Leave it room, or {}",
        time_, stage_.bodies[link.mover].title(),
        patch.on_surface ? "surface " + quoted_text(stage_.model.surfaces[patch.other].name)
                         : stage_.bodies[patch.other].title(),
        stage_.model.joints.empty() ? "use world.solver = \"steps\"" : "give each motor a max_effort"));
  }
}

void Island::finish_substep(double duration) {
  for_each_link([&](const Link& link) {
    book_surface_work(link, duration);
    note_impulses(link, duration);
    refuse_crushing(link);
    for (Point& point : points_of(link)) point.force = std::exchange(point.impulse, 0) / duration;
    for (std::size_t k = 0; k < 5; ++k)
      link.patch->friction[k] = std::exchange(link.patch->impulse[k], 0) / duration;
  });
  for (const std::uint32_t i : members_) {
    const Body& body = stage_.bodies[i];
    const Traits& own = stage_.traits[i];
    Mover& mover = stage_.movers[i];
    note_rest(i, duration);
    mover.acceleration = {(mover.motion.velocity - own.start_motion.velocity) / duration,
                          (mover.motion.spin - own.start_motion.spin) / duration};
    const auto& [velocity, spin] = own.mean_motion;
    stage_.traits[i].turn += duration * spin;
    // What the forces have supplied is lost unless it is found as kinetic energy.
    outcome_.ledger.dissipated +=
        duration * (dot(body.mass * stage_.model.world.gravity + mover.push.force, velocity) +
                    dot(mover.push.torque, spin));
  }
}

// Contacts that wedge a mechanism's light links can leave a solve short of its answer, which then shows as
// energy from nowhere. What drives and springs give is known only roughly here, so the bound is generous.
bool Island::has_made_energy(double before, double duration) const {
  if (!has_joints_) return false;
  double given = 0;
  for (const std::uint32_t i : members_) {
    const Traits& own = stage_.traits[i];
    const auto& [force, torque] = stage_.movers[i].push;
    const Vec3 load = stage_.bodies[i].mass * stage_.model.world.gravity + force;
    if (own.nears_moving_surface || own.is_driven) return false;
    given += duration * (abs(dot(load, own.mean_motion.velocity)) + abs(dot(torque, own.mean_motion.spin))) +
             1e-3 * square(duration) * length_squared(load) / stage_.bodies[i].mass;
  }
  for_each_joint([&](const Connection& joint, const JointState& /*state*/) {
    const double speed = abs(joint.start_speed[0]) + abs(joint.mean_speed[0]);
    given += 2 * speed * (abs(joint.first[0].motor) + abs(joint.impulses[0].motor));
    for (const std::size_t axis : free_axes(joint.joint->type))
      given += laws::joint_energy(joint.joint->law, joint.start.coordinates[axis]);
  });
  return kinetic_energy() > 1.01 * before + 1.5 * given + 1e-30;
}

void Island::take_substep(double left) {
  constexpr int kMostRetries = 3, kMostHalvings = 16;
  constexpr double kTightJoint = 1e-4, kLooseJoint = 1e-3;
  double duration = choose_substep(left);
  for (const std::uint32_t i : members_) {
    Traits& own = stage_.traits[i];
    const Mover& mover = stage_.movers[i];
    own.start_position = mover.position;
    own.start_rotation = mover.rotation;
    own.start_motion = mover.motion;
  }
  const double start = time_, energy = kinetic_energy();
  for (int tries = 0;; ++tries) {
    const double last_try = tries > 0 ? substep_ : 0;
    choose_rows(duration);
    foresee_joints(last_try);
    kick(duration);
    open_joints();
    solve(Solve::kFirstHalf, duration);
    end_first_half();
    for_each_link([&](const Link& link) {
      for (Point& point : points_of(link)) point.speed = parting_speed(link, point);
      link.patch->start_slip = std::exchange(link.patch->slip, slip_of(link));
    });
    drift_all(duration);
    find_contacts(stage_.step);
    place_joints();
    double again = review_drift(duration, tries < kMostRetries);
    // What a better guess does not mend, a shorter substep does.
    if (again == 0 && worst_joint() > (tries == 0 ? kTightJoint : kLooseJoint)) {
      if (tries > kMostHalvings) refuse_tearing();
      again = tries == 0 ? duration : 0.5 * duration;
    }
    if (again == 0) {
      kick(duration);
      close_contacts(duration);
      close_joints();
      solve(Solve::kSecondHalf, duration);
      if (tries > kMostRetries + 4 || !has_made_energy(energy, duration)) break;
      again = 0.5 * duration;
    }
    go_back();
    time_ = start;
    duration = again;
  }
  finish_joints();
  finish_substep(duration);
  const double work = std::exchange(surface_work_, 0);
  outcome_.ledger.add({energy - kinetic_energy() + work, work});
}

}  // namespace trundle::rigid
