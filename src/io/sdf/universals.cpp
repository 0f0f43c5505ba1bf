#include <tuple>

#include "io/sdf/links.hpp"

namespace trundle::sdf {
namespace {

// The scene's universal has one law for both axes, which must differ.
bool is_plain_universal(const Joint& joint) {
  constexpr double kLeastSine = 0.02;
  const JointAxis &a = joint.axes[0], &b = joint.axes[1];
  return length(cross(a.direction, b.direction)) > kLeastSine && a.stiffness == 0 && b.stiffness == 0 &&
         std::tie(a.friction, a.damping) == std::tie(b.friction, b.damping);
}

}  // namespace

void split_universals(Links& links) {
  std::vector<Joint> joints;
  for (Joint& joint : links.joints) {
    if (joint.type != "universal" || joint.is_idle() || is_plain_universal(joint)) {
      joints.push_back(std::move(joint));
      continue;
    }
    Link& cross = links.all.emplace_back(Link{.frame = joint.frame,
                                              .name = joint.name + "::cross",
                                              .pose = {joint.anchor},
                                              .inertial = {joint.frame->element}});
    if (joint.parent != nullptr && joint.child != nullptr) joint.child->joined.push_back(joint.parent->frame);
    const auto& [frame, name, type, parent, child, anchor, axes, drive] = joint;
    joints.push_back({frame, name, "hinge", parent, &cross, anchor, {axes[0]}, drive});
    joints.push_back({frame, name + "::axis2", "hinge", &cross, child, anchor, {axes[1]}});
  }
  links.joints = std::move(joints);
}

}  // namespace trundle::sdf
