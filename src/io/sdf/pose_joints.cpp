#include <fmt/format.h>

#include <algorithm>

#include "io/sdf/links.hpp"

namespace trundle::sdf {
namespace {

// What takes a link from where it was drawn to where a <state> puts it, if that is anywhere else.
std::optional<Pose> saved_shift(const Link* link) {
  if (link == nullptr || !link->frame->is_saved()) return std::nullopt;
  return compose(link->pose, inverted(link->frame->as_drawn()));
}

// The angle about `axis` from one direction to another.
double angle_about(const Vec3& axis, const Vec3& from, const Vec3& to) {
  return std::atan2(dot(axis, cross(from, to)), dot(tangential(from, axis), to));
}

// Poses do not tell whole turns, so this takes the angle that is nearest to being within the limits.
void set_angle(JointAxis& axis, double angle) {
  const double nearest = std::clamp(angle, axis.lower, axis.upper);
  const double turned = angle + std::copysign(2 * kPi, nearest - angle);
  const auto excess = [&](double value) { return abs(value - std::clamp(value, axis.lower, axis.upper)); };
  axis.position = excess(turned) < excess(angle) ? turned : angle;
}

void move_with_parent(Joint& joint, const Pose& shift) {
  if (!joint.axes.empty()) joint.axes[0].direction = shift.direction_to_world(joint.axes[0].direction);
}

void move_with_child(Joint& joint, const Pose& shift) {
  joint.anchor = shift.to_world(joint.anchor);
  if (joint.axes.size() > 1) joint.axes[1].direction = shift.direction_to_world(joint.axes[1].direction);
}

// Returns whether a <state> has moved either link.
bool follow_saved_links(Joint& joint) {
  const std::optional<Pose> parent = saved_shift(joint.parent), child = saved_shift(joint.child);
  if (!parent && !child) return false;
  const Pose relative = compose(inverted(parent.value_or(Pose{})), child.value_or(Pose{}));
  if (joint.type == "slider") {
    joint.axes[0].position = dot(joint.axes[0].direction, relative.to_world(joint.anchor) - joint.anchor);
  } else if (joint.type == "hinge") {
    const double sine = dot(joint.axes[0].direction, relative.rotation.v);
    set_angle(joint.axes[0], std::remainder(2 * std::atan2(sine, relative.rotation.w), 2 * kPi));
  } else if (joint.type == "universal") {
    const Vec3 first = joint.axes[0].direction, second = joint.axes[1].direction;
    set_angle(joint.axes[0], angle_about(first, second, rotate(relative.rotation, second)));
    set_angle(joint.axes[1], angle_about(second, rotate(inverse(relative.rotation), first), first));
  }
  move_with_parent(joint, parent.value_or(Pose{}));
  move_with_child(joint, child.value_or(Pose{}));
  return true;
}

// Moves whichever side of the joint is free. Returns false if neither is.
bool move_to(double position, JointAxis& axis, Joint& joint, const JointGraph& graph) {
  for (Link* start : {joint.child, joint.parent}) {
    if (!moves(start)) continue;
    const std::vector<Link*> side = graph.side_of(start, &joint);
    if (std::ranges::count(side, nullptr) + std::ranges::count(side, joint.other_end(start)) > 0) continue;
    const Vec3 step = (start == joint.child ? 1 : -1) * (position - axis.position) * axis.direction;
    const Quaternion turn = rotation_by(step);
    const Pose shift =
        joint.type == "slider" ? Pose{step} : Pose{joint.anchor - rotate(turn, joint.anchor), turn};
    for (Link* link : side) {
      link->pose = compose(shift, link->pose);
      for (Joint* own : graph.at(link))
        (own->child == link ? move_with_child : move_with_parent)(*own, shift);
    }
    axis.position = position;
    return true;
  }
  return false;
}

}  // namespace

void pose_joints(Links& links, Report& report) {
  // A saved state is a little beyond the limits that it rests on.
  constexpr double kSlack = 1e-3;
  for (Link& link : links.all) link.pose = link.frame->in_world();
  std::set<const Joint*> saved;
  for (Joint& joint : links.joints) {
    if (follow_saved_links(joint)) saved.insert(&joint);
  }
  const JointGraph graph(links.joints);
  for (Joint& joint : links.joints) {
    if (joint.is_idle() || joint.type == "ball") continue;
    for (JointAxis& axis : joint.axes) {
      const double wanted =
          saved.contains(&joint) ? axis.position : axis.element["initial_position"].number_or(0);
      const double start = std::clamp(wanted, axis.lower, axis.upper);
      if (start == axis.position || move_to(start, axis, joint, graph)) continue;
      if (abs(start - axis.position) > kSlack) {
        (moves(joint.child) ? joint.child : joint.parent)
            ->reject(report, axis.element,
                     fmt::format("the <joint> {} must start at {}, but a closed loop holds it at {}",
                                 quoted_text(joint.frame->name), start, axis.position));
      }
      axis.position = start;
    }
  }
}

}  // namespace trundle::sdf
