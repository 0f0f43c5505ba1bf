#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/sdf/links.hpp"

namespace trundle::sdf {
namespace {

// SDF's default limits are 1e16; any as far as this is never met.
constexpr double kUnreachable = 1e6;

struct JointType {
  std::string_view in_sdf, in_scene;
  std::size_t axes;
};

constexpr auto kJointTypes = std::to_array<JointType>({{"revolute", "hinge", 1},
                                                       {"continuous", "hinge", 1},
                                                       {"prismatic", "slider", 1},
                                                       {"ball", "ball", 1},
                                                       {"universal", "universal", 2},
                                                       {"revolute2", "universal", 2},
                                                       {"fixed", "fixed", 0}});

// In the joint's frame, unless it names another. Up to SDF 1.4 it is in the model's.
Vec3 direction_in_world(const Frame& joint, const Element& axis) {
  const Element xyz = axis["xyz"];
  const Vec3 direction = xyz.vector_or({0, 0, 1});
  if (length_squared(direction) == 0) xyz.refuse("an axis cannot be 0 0 0");
  const std::string base = xyz.attribute("expressed_in");
  const bool in_model = axis["use_parent_model_frame"].flag_or(axis.file().minor_version() <= 4);
  const Frame& frame = base.empty() && !in_model ? joint : joint.scope->get(base, xyz);
  return frame.as_drawn().direction_to_world(normalized(direction));
}

void read_limits(const Element& limit, JointAxis& axis, Report& report) {
  const double lower = limit["lower"].bound_or(-kInfinity), upper = limit["upper"].bound_or(kInfinity);
  if (lower > upper || lower >= kUnreachable || upper <= -kUnreachable)
    return report.reject_part(limit, "a <limit> whose <lower> is above its <upper>, or out of reach");
  if (lower > -kUnreachable) axis.lower = lower;
  if (upper < kUnreachable) axis.upper = upper;
}

JointAxis read_axis(const Frame& joint, const Element& element, Report& report) {
  const Element dynamics = element["dynamics"];
  JointAxis axis{.element = element,
                 .friction = dynamics["friction"].number_or(0, Range::kNotNegative),
                 .damping = dynamics["damping"].number_or(0, Range::kNotNegative),
                 .stiffness = dynamics["spring_stiffness"].number_or(0, Range::kNotNegative),
                 .rest = dynamics["spring_reference"].number_or(0)};
  const std::string type = joint.element.attribute("type");
  if (type != "continuous") read_limits(element["limit"], axis, report);
  if (const double effort = element["limit"]["effort"].bound_or(0); effort > 0) axis.most_effort = effort;
  if (element["mimic"]) report.reject_part(element["mimic"], "a <mimic>, which ties one joint to another");
  if (type != "ball") {
    axis.direction = direction_in_world(joint, element);
  } else if (axis.has_limits() || axis.stiffness > 0) {
    report.reject_part(element, "the limits and the spring of a ball joint");
  }
  return axis;
}

// Returns whether a joint of the scene stands for it.
bool read_type(Joint& joint, Report& report) {
  const Frame& frame = *joint.frame;
  const std::string name = frame.element.attribute("type");
  const auto* type = std::ranges::find(kJointTypes, name, &JointType::in_sdf);
  if (type == kJointTypes.end()) return false;
  joint.type = type->in_scene;
  joint.anchor = frame.as_drawn().position;
  for (std::size_t i = 0; i < type->axes; ++i)
    joint.axes.push_back(read_axis(frame, frame.element[i == 0 ? "axis" : "axis2"], report));
  // Before SDF 1.5 that was the only way to fix a link.
  const auto is_locked = [](const JointAxis& axis) { return axis.lower == 0 && axis.upper == 0; };
  if (name != "ball" && std::ranges::all_of(joint.axes, is_locked)) {
    joint.type = "fixed";
    joint.axes.clear();
  }
  return true;
}

void reject_joint(const Joint& joint, Report& report) {
  const Element element = joint.frame->element;
  const std::string what = fmt::format("the <joint> {} of type {}", quoted_text(joint.frame->name),
                                       quoted_text(element.attribute("type")));
  // Other joints hold the links of a gearbox.
  if (element.attribute("type") == "gearbox") return report.reject_part(element, what);
  for (const Link* link : {joint.parent, joint.child}) {
    if (moves(link)) link->reject(report, element, what + " is not supported");
  }
}

// Null for the world. Nothing if the link's model is rejected, or may be among the includes that are missing.
std::optional<Link*> link_at(const Frame& joint, const char* tag, const Links& links, const Report& report) {
  const Element end = joint.element.get(tag);
  if (end.text() == "world") return nullptr;
  if (report.has_rejected_models() && joint.find_end(end) == nullptr) return std::nullopt;
  const Frame* link = joint.get_end(end).attached_link();
  if (link != nullptr && report.is_rejected(link->outermost().name)) return std::nullopt;
  return links.of(link);
}

// Whatever fixed joints tie to the world, or to a static link, is static too.
void anchor(std::vector<Joint>& joints) {
  const JointGraph graph(joints);
  std::vector<Link*> anchored;
  for (const Joint& joint : joints) {
    if (joint.type == "fixed" && moves(joint.parent) != moves(joint.child))
      anchored.push_back(moves(joint.parent) ? joint.parent : joint.child);
  }
  while (!anchored.empty()) {
    Link* link = anchored.back();
    anchored.pop_back();
    if (!moves(link)) continue;
    link->is_static = true;
    for (const Joint* joint : graph.at(link)) {
      if (joint->type == "fixed") anchored.push_back(joint->other_end(link));
    }
  }
}

}  // namespace

void read_joints(const Frame& world, Links& links, Report& report) {
  std::vector<Joint> unsupported;
  for (const Frame* frame : world.all(Frame::Kind::kJoint)) {
    if (frame->scope->unmerged().kind != Frame::Kind::kWorld && report.is_rejected(frame->outermost().name))
      continue;
    const auto parent = link_at(*frame, "parent", links, report),
               child = link_at(*frame, "child", links, report);
    Joint joint{frame, frame->full_name(), "", parent.value_or(nullptr), child.value_or(nullptr)};
    if (!parent || !child) {
      const Link* left = parent ? joint.parent : joint.child;
      if (moves(left)) left->reject(report, frame->element, kJoinedToRejected);
      continue;
    }
    if (joint.parent == nullptr && joint.child == nullptr) continue;
    if (joint.parent == joint.child) frame->element.refuse("its <parent> and its <child> are the same link");
    (read_type(joint, report) ? links.joints : unsupported).push_back(std::move(joint));
  }
  anchor(links.joints);
  for (const Joint& joint : unsupported) {
    if (!joint.is_idle()) reject_joint(joint, report);
  }
}

}  // namespace trundle::sdf
