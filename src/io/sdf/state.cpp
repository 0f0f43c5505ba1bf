#include <fmt/format.h>

#include "io/sdf/links.hpp"
#include "io/sdf/schema.hpp"

namespace trundle::sdf {
namespace {

using Kind = Frame::Kind;

void take_pose(const Element& pose, Frame& frame, Report& report) {
  if (!pose) return;
  if (!base_name(pose).empty() && base_name(pose) != "world")
    report.reject(frame.outermost().name, pose, "a saved pose must be relative to the world");
  frame.saved = read_pose(pose);
}

// The saved velocity is that of the link's origin. SDF 1.12 has an element for each half of it.
void take_velocity(const Element& state, Link& link) {
  const Element both = state["velocity"], linear = state["linear_velocity"],
                angular = state["angular_velocity"];
  if (!both && !linear && !angular) return;
  const std::vector<double> n = both.text().empty() ? std::vector<double>(6) : both.numbers(6);
  link.spin = (angular.flag_attribute("degrees") ? kPi / 180 : 1) * angular.vector_or({n[3], n[4], n[5]});
  link.velocity = linear.vector_or({n[0], n[1], n[2]}) +
                  cross(link.spin, link.frame->in_world().direction_to_world(link.inertial.centre));
}

// Before SDF 1.12 the elements of a state lack the ending "_state".
bool is_state_of(const Element& element, const std::string& thing) {
  return element.tag() == thing || element.tag() == thing + "_state";
}

void apply_to_members(const Element& state, Frame& scope, Links& links, Report& report) {
  for (const Element& child : state.children()) {
    const bool is_link = is_state_of(child, "link");
    if (!is_link && !is_state_of(child, "model")) continue;
    Frame* frame = scope.find(child.name(), is_link ? Kind::kLink : Kind::kModel);
    if (frame == nullptr) {
      report.warn(child, fmt::format("the saved state of {} is ignored, as the world has no such {}",
                                     quoted_text(child.name()), is_link ? "link" : "model"));
      continue;
    }
    check_schema(child, is_link ? "saved_link" : "saved_model", report);
    take_pose(child["pose"], *frame, report);
    if (Link* link = links.of(frame)) take_velocity(child, *link);
    if (child["scale"].vector_or({1, 1, 1}) != Vec3{1, 1, 1})
      report.reject(frame->outermost().name, child["scale"], "a saved <scale> is not supported");
    if (child["joint_state"])
      report.reject(frame->outermost().name, child["joint_state"], "a <joint_state> is not supported");
    if (!is_link) apply_to_members(child, *frame, links, report);
  }
}

}  // namespace

void apply_state(Frame& world, Links& links, Report& report) {
  const Element state = world.element["state"];
  for (const char* tag : {"insertions", "deletions", "joint_state"}) {
    if (!state[tag].children().empty())
      report.reject(tag, state[tag], "this part of a <state> is not supported");
  }
  apply_to_members(state, world, links, report);
}

}  // namespace trundle::sdf
