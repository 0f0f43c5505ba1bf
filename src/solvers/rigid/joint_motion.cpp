// Where an island's joints stand, and where a drift will take them.
#include <fmt/format.h>

#include "solvers/rigid/island.hpp"
#include "solvers/rigid/joint_trees.hpp"
#include "trundle/errors.hpp"

namespace trundle::rigid {

namespace {

Motion difference(const Motion& a, const Motion& b) { return {a.velocity - b.velocity, a.spin - b.spin}; }

double misfit(const Connection& joint) {
  double most = 0;
  for (const std::size_t k : locked_axes(joint.joint->type))
    most = max(most, joint.scale(k) * abs(joint.at.coordinates[k]) - joint.at.play[k] * joint.length);
  return std::isnan(most) ? kInfinity : most / joint.length;
}

// So that a formula is nearly straight within it.
double longest_for_target(const Schedule<double>& target, double time, double longest, double shortest) {
  if (target.is_constant()) return longest;
  longest =
      min(longest, max(target.next_kink(time + 1e-6 * shortest, time + longest) - time, 1e-3 * shortest));
  if (!target.is_formula()) return longest;
  const double smooth = target.smooth_until(time, time + 20 * longest) - time;
  return smooth < 20 * longest * (1 - 1e-9) ? min(longest, max(smooth / 20, shortest)) : longest;
}

}  // namespace

Pose Island::frame_of(const Connection& joint, std::size_t side, bool is_foreseen) const {
  const auto [kind, which] = joint.joint->sides[side];
  const Pose& frame = joint.joint->frames[side];
  if (kind == JointSide::kWorld) return frame;
  if (kind == JointSide::kSurface)
    return in_world(stage_.surfaces.motions[which].pose_at(time_ + (is_foreseen ? substep_ : 0)), frame);
  const std::uint32_t i = joint.movers[side];
  const Mover& mover = stage_.movers[i];
  return in_world(is_foreseen && joint.moves[side] ? stage_.traits[i].foreseen_pose
                                                   : Pose{mover.position, mover.rotation},
                  {frame.position - stage_.bodies[i].centre_of_mass, frame.rotation});
}

// At the second side's anchor.
Motion Island::side_motion(const Connection& joint, std::size_t side, bool is_foreseen) const {
  if (joint.moves[side]) {
    const Mover& mover = stage_.movers[joint.movers[side]];
    const auto [velocity, spin] =
        is_foreseen ? stage_.traits[joint.movers[side]].foreseen_motion : mover.motion;
    return {velocity + cross(spin, joint.at.anchor - mover.position), spin};
  }
  const auto [kind, which] = joint.joint->sides[side];
  if (kind != JointSide::kSurface) return {};
  const SurfaceVelocity<double> path = stage_.surfaces.velocity_at(static_cast<std::uint32_t>(which), time_);
  return {path.velocity + cross(path.spin, joint.at.anchor - path.origin), path.spin};
}

[[gnu::flatten]] Motion Island::relative_motion(const Connection& joint) const {
  return difference(side_motion(joint, 1, false), side_motion(joint, 0, false));
}

[[gnu::flatten]] void Island::place_joints() {
  for_each_joint([&](Connection& joint, const JointState& state) {
    joint.at =
        place_joint(*joint.joint, {frame_of(joint, 0, false), frame_of(joint, 1, false)}, state.position);
  });
  if (!closers_.empty()) loosen_repeats(stage_.connections, closers_);
}

// A light hub is as slow as the wheel that it carries, and an arm the slower the further it reaches.
void Island::weigh_joints() {
  for_each_joint([&](Connection& joint, const JointState& /*state*/) {
    const Joint& own = *joint.joint;
    joint.mobility = joint.own_mobility;
    const bool holds_position = own.motor && own.motor->kind == Motor::kPosition;
    if (!holds_position && own.law.stiffness == 0 && stage_.step * own.law.damping * joint.own_mobility < 0.5)
      return;
    const std::size_t axis = free_axes(own.type)[0];
    const Vec3 along = (joint.outer == 1 ? 1 : -1) * joint.at.directions[axis];
    double inertia = joint.weight = 0;
    for (const std::uint32_t i : joint.beyond) {
      const Body& body = stage_.bodies[i];
      const Mover& mover = stage_.movers[i];
      const Vec3 path = axis < 3 ? along : cross(along, mover.position - joint.at.anchor);
      const Vec3 turn = axis < 3 ? Vec3{} : rotate(inverse(mover.rotation), along);
      inertia += body.mass * length_squared(path) + dot(turn, body.inertia * turn);
      joint.weight += body.mass * dot(stage_.model.world.gravity, path);
    }
    joint.mobility = 1 / inertia;
  });
}

double Island::longest_for_joints(double left) const {
  // In radians of a substep: a swing that must only be stable, and a spring's, which must be accurate.
  constexpr double kStableSwing = 1.8, kSpringSwing = 0.02;
  double longest = left;
  // Near its dead centres a linkage's inertia changes far more quickly than its links turn.
  for (const std::uint32_t i : closers_.empty() ? members_.first(0) : members_) {
    if (stage_.traits[i].is_jointed)
      longest =
          min(longest, max(0.008 / sqrt(length(stage_.movers[i].acceleration.spin)), stage_.step / 128));
  }
  for_each_joint([&](const Connection& joint, const JointState& state) {
    longest = min(longest, max(kStableSwing / state.swing_rate, 1e-4 * stage_.step));
    const std::optional<Motor>& motor = joint.joint->motor;
    if (motor && !state.target)
      longest = longest_for_target(motor->target, time_, longest, stage_.step / 256);
    const laws::JointLaw<double>& law = joint.joint->law;
    if (law.stiffness == 0) return;
    const std::size_t axis = free_axes(joint.joint->type)[0];
    const Motion& gain = stage_.movers[joint.owner()].acceleration;
    const double speed =
        abs(state.speed[0]) + abs(state.speed[1]) + stage_.step * abs(joint.at.speed(axis, gain));
    const double faint =
        1e-5 * acceleration_ * stage_.step + 3e-3 * length(stage_.movers[joint.owner()].motion.velocity);
    if (joint.scale(axis) * speed <= faint) return;
    // Damping takes the errors away with the swing.
    const double rate = sqrt(law.stiffness * joint.mobility),
                 ratio = min(1.0, 0.5 * law.damping * joint.mobility / rate);
    longest = min(longest, max(max(kSpringSwing, 0.2 * sqrt(ratio)) / rate, stage_.step / 64));
  });
  return longest;
}

[[gnu::flatten]] void Island::foresee_joints(double last_try) {
  if (!has_joints_) return;
  for (const std::uint32_t i : members_) {
    Traits& own = stage_.traits[i];
    if (!own.is_jointed) continue;
    const Mover& mover = stage_.movers[i];
    const auto& [linear, angular] = mover.acceleration;
    Motion motion = own.foreseen_motion = last_try > 0
                                              ? between(mover.motion, own.mean_motion, substep_ / last_try)
                                              : Motion{mover.motion.velocity + (0.5 * substep_) * linear,
                                                       mover.motion.spin + (0.5 * substep_) * angular};
    own.foreseen_pose = {mover.position, mover.rotation};
    drift(stage_.bodies[i], own, substep_, own.foreseen_pose.position, own.foreseen_pose.rotation, motion);
  }
  for_each_joint([&](Connection& joint, const JointState& state) {
    const Six end =
        place_joint(*joint.joint, {frame_of(joint, 0, true), frame_of(joint, 1, true)}, state.position)
            .coordinates;
    const Motion relative = difference(side_motion(joint, 1, true), side_motion(joint, 0, true));
    for (std::size_t k = 0; k < 6; ++k)
      joint.bend[k] = (end[k] - joint.at.coordinates[k]) / substep_ - joint.at.speed(k, relative);
    // A ball joint's angles do not add up, and nothing depends on them.
    if (joint.joint->type == JointType::kBall) joint.bend[3] = joint.bend[4] = joint.bend[5] = 0;
    joint.start = joint.at;
  });
}

double Island::worst_joint() const {
  double most = 0;
  for_each_joint(
      [&](const Connection& joint, const JointState& /*state*/) { most = max(most, misfit(joint)); });
  return most;
}

void Island::refuse_tearing() const {
  const double worst = worst_joint();
  for_each_joint([&](const Connection& joint, const JointState& /*state*/) {
    if (misfit(joint) < worst) return;
    throw RunError(joint.joint->origin.message(fmt::format(
        "the run failed at t = {:.6g} s: this joint is torn apart. Does a moving surface, or a motor with no "
        "max_effort, force a motion that the joints do not allow?",
        time_)));
  });
}

}  // namespace trundle::rigid
