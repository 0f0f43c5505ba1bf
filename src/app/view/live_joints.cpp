#include "app/view/live_joints.hpp"

#include <fmt/format.h>

#include "io/document/field.hpp"
#include "systems/control.hpp"

namespace trundle::view {

page::Json motor_targets(const RunView& run) {
  page::Json targets = page::Json::object();
  for (const JointReading& now : run.state.joints) {
    const Joint& joint = run.model.joints.all()[now.joint];
    if (joint.motor) targets[joint.name] = motor_target(run.model, run.state, now.joint);
  }
  return targets;
}

void drive_motor(const std::string& joint, const Node& target, Run& run) {
  const std::vector<Joint>& all = run.model().joints.all();
  const auto own = std::ranges::find(all, joint, &Joint::name);
  if (own == all.end() || !own->motor || !is_whole(*own, run.state().bodies))
    refuse({}, fmt::format("the run has no joint {} with a motor", quoted_text(joint)));
  const Dimension unit = own->type == JointType::kSlider ? dim::kLength : dim::kNone;
  const std::array by_kind{unit / dim::kTime, unit, dim::kTorque / unit};
  const double value = Field(target, "target", "target").number(by_kind[own->motor->kind]);
  run.order([&](State& state) { order_target(own - all.begin(), value, state); });
}

}  // namespace trundle::view
