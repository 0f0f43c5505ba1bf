#include "app/report/joint_json.hpp"

#include <fmt/format.h>

#include "app/report/shape_json.hpp"

namespace trundle::report {
namespace {

// For a control to move the target over. It is wide enough for twice what the scene asks.
page::Json target_range(const Joint& joint, const Motor& motor, double duration) {
  const bool slides = joint.type == JointType::kSlider;
  const std::array usual{slides ? 1.0 : 10.0, slides ? 1.0 : kPi, 1.0};
  const double asked = motor.target.largest(0, duration);
  const double wide = max(usual[motor.kind], std::isfinite(asked) ? 2 * asked : 0);
  if (motor.kind == Motor::kEffort && std::isfinite(motor.max_effort))
    return {-motor.max_effort, motor.max_effort};
  if (motor.kind != Motor::kPosition) return {-wide, wide};
  const auto [low, high] = joint.limits[0];
  return {std::isfinite(low) ? low : joint.start - wide, std::isfinite(high) ? high : joint.start + wide};
}

page::Json joint_json(const Model& model, const Joint& joint,
                      const std::map<std::uint64_t, std::string>& names) {
  page::Json json{{"name", joint.name}, {"type", kJointTypeNames[static_cast<std::size_t>(joint.type)]}};
  for (std::size_t k = 0; k < 2; ++k) {
    const auto [kind, which] = joint.sides[k];
    const Pose& frame = joint.frames[k];
    const Vec3 axis = k == 1 && joint.type == JointType::kUniversal ? joint.second_axis : Vec3{0, 0, 1};
    page::Json side{{"anchor", vector_json(frame.position)},
                    {"axis", vector_json(rotate(frame.rotation, axis))}};
    if (kind == JointSide::kBody) side["body"] = names.at(which);
    if (kind == JointSide::kSurface) side["surface"] = model.surfaces[which].name;
    json["sides"].push_back(std::move(side));
  }
  if (!joint.motor) return json;
  json["motor"] = {{"kind", kMotorKindNames[joint.motor->kind]},
                   {"range", target_range(joint, *joint.motor, model.world.duration.value_or(10))}};
  return json;
}

}  // namespace

void describe_joints(const Model& model, const State& state,
                     const std::map<std::uint64_t, std::string>& names, page::Json& scene) {
  constexpr std::size_t kMostJoints = 4000;
  const auto is_shown = [&](const JointSide& side) {
    return side.kind != JointSide::kBody || names.contains(side.which);
  };
  page::Json joints = page::Json::array();
  for (const JointReading& reading : state.joints) {
    const Joint& joint = model.joints.all()[reading.joint];
    if (joints.size() < kMostJoints && std::ranges::all_of(joint.sides, is_shown))
      joints.push_back(joint_json(model, joint, names));
  }
  if (joints.size() < state.joints.size())
    scene["thinned"].push_back(fmt::format("{} of {} joints", joints.size(), state.joints.size()));
  scene["joints"] = std::move(joints);
}

}  // namespace trundle::report
