#include "io/sdf/urdf_extensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace trundle::sdf {
namespace {

enum class Target { kCollision, kLink, kJoint };

struct Shorthand {
  std::string_view tag;
  Target target;
  std::string_view path;  // In the target's SDF.
};

constexpr auto kShorthands = std::to_array<Shorthand>({
    {"mu1", Target::kCollision, "surface/friction/ode/mu"},
    {"mu2", Target::kCollision, "surface/friction/ode/mu2"},
    {"kp", Target::kCollision, "surface/contact/ode/kp"},
    {"selfCollide", Target::kLink, "self_collide"},
    {"gravity", Target::kLink, "gravity"},
    {"dampingFactor", Target::kLink, "velocity_decay/linear"},
    {"dampingFactor", Target::kLink, "velocity_decay/angular"},
    {"springStiffness", Target::kJoint, "axis/dynamics/spring_stiffness"},
    {"springReference", Target::kJoint, "axis/dynamics/spring_reference"},
});

// For show, or to tune Gazebo's solver.
constexpr auto kIdleExtensions = std::to_array<std::string_view>(
    {"material", "visual", "laserRetro", "fdir1", "kd", "maxVel", "minDepth", "maxContacts", "stopCfm",
     "stopErp", "stopKp", "stopKd", "fudgeFactor", "cfmDamping", "implicitSpringDamper", "provideFeedback"});

std::string value_of(const Element& setting) {
  return setting.text().empty() ? setting.attribute("value") : setting.text();
}

// Returns whether the setting is a shorthand. Either of `link` and `joint` may be null.
bool apply_shorthand(const Element& setting, UrdfLink* link, UrdfJoint* joint, Report& report) {
  bool is_known = false;
  for (const Shorthand& row : kShorthands) {
    if (row.tag != setting.tag()) continue;
    is_known = true;
    if (row.target == Target::kJoint ? joint == nullptr : link == nullptr) {
      report.warn(setting, fmt::format("<{}> has no effect, as the reference does not name a {}", row.tag,
                                       row.target == Target::kJoint ? "joint" : "link"));
    } else if (row.target == Target::kCollision) {
      for (Draft& collision : link->collisions) collision.put(row.path, setting, value_of(setting));
    } else {
      (row.target == Target::kLink ? link->link : joint->joint).put(row.path, setting, value_of(setting));
    }
  }
  return is_known;
}

// Whatever is no shorthand is SDF.
void apply_setting(const Element& setting, UrdfLink* link, UrdfJoint* joint, Draft& owner, Report& report) {
  const std::string_view tag = setting.tag();
  if (std::ranges::count(kIdleExtensions, tag) > 0 || apply_shorthand(setting, link, joint, report)) return;
  const auto is_on = [&] { return setting.flag_or(setting.flag_attribute("value")); };
  if (tag == "preserveFixedJoint" || tag == "disableFixedJointLumping") {
    if (joint != nullptr && is_on()) joint->merges = false;
  } else if (tag == "turnGravityOff" && link != nullptr) {
    link->link.put("gravity", setting, is_on() ? "false" : "true");
  } else if (tag == "collision" && link != nullptr) {
    for (Draft& collision : link->collisions) collision.merge(setting);
  } else if (tag == "axis" && joint != nullptr) {
    joint->joint.put(tag, setting).merge(setting);
  } else {
    owner.copy(setting);
  }
}

template <class T>
T* named(std::map<std::string, T>& all, const std::string& name) {
  const auto found = all.find(name);
  return found == all.end() ? nullptr : &found->second;
}

}  // namespace

void apply_extensions(const Element& robot, UrdfRobot& made, Report& report) {
  for (const Element& extension : robot.children("gazebo")) {
    const std::string reference = extension.attribute("reference");
    UrdfLink* link = named(made.links, reference);
    UrdfJoint* joint = named(made.joints, reference);
    if (!reference.empty() && link == nullptr && joint == nullptr) {
      if (reference != "world")
        report.warn(extension, fmt::format("this <gazebo> has no effect, as there is no link or joint {}",
                                           quoted_text(reference)));
      continue;
    }
    Draft& owner = link != nullptr ? link->link : joint != nullptr ? joint->joint : made.model;
    for (const Element& setting : extension.children()) apply_setting(setting, link, joint, owner, report);
  }
}

}  // namespace trundle::sdf
