#include "io/sdf/drives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "io/formats/cells.hpp"

namespace trundle::sdf {
namespace {

// The same name is spelt left_joint by one plugin and leftJoint by another.
std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
  return letters;
}

bool mentions(const std::string& letters, std::string_view word) {
  return letters.find(word) != std::string::npos;
}

std::string library_of(const Element& plugin) {
  return letters_of(std::filesystem::path(plugin.attribute("filename")).filename().string());
}

std::vector<std::pair<std::string, Element>> wheel_joints(const Element& plugin) {
  std::vector<std::pair<std::string, Element>> names;
  for (const Element& child : plugin.children()) {
    const std::string tag = letters_of(child.tag());
    if (!mentions(tag, "left") && !mentions(tag, "right")) continue;
    if (tag.ends_with("joints")) {
      std::istringstream words(child.text());
      for (std::string word; words >> word;) names.emplace_back(word, child);
    } else if (tag.ends_with("joint") || tag.ends_with("front") || tag.ends_with("rear")) {
      names.emplace_back(child.text(), child);
    }
  }
  if (names.empty() && mentions(library_of(plugin), "skidsteerdriveplugin")) {
    for (const char* name : {"left_front", "left_rear", "right_front", "right_rear"})
      names.emplace_back(name, plugin);
  }
  return names;
}

double most_torque(const Element& plugin) {
  constexpr double kTorqueOfRos = 5;
  for (const Element& child : plugin.children()) {
    const std::string tag = letters_of(child.tag());
    if (tag == "torque" || tag == "wheeltorque" || tag == "maxwheeltorque" || tag == "maxforce")
      return child.number_or(kInfinity, Range::kNotNegative);
  }
  return mentions(library_of(plugin), "gazeboros") ? kTorqueOfRos : kInfinity;
}

}  // namespace

bool is_drive(const Element& plugin) {
  const std::string library = library_of(plugin);
  return mentions(library, "diffdrive") || mentions(library, "skidsteer") ||
         mentions(library, "huskygazeboplugin");
}

void apply_drive(const Element& plugin, const Frame& model, Links& links, Report& report) {
  const auto names = wheel_joints(plugin);
  if (names.empty()) report.reject_part(plugin, "a drive that names no <left_joint> or <right_joint>");
  for (const auto& [name, source] : names) {
    const Frame* frame = model.find_near(name, Frame::Kind::kJoint);
    const auto joint = std::ranges::find(links.joints, frame, &Joint::frame);
    if (joint == links.joints.end() || (joint->type != "hinge" && joint->type != "universal")) {
      report.reject_part(source, fmt::format("the drive of {}, as {} has no such joint that turns",
                                             quoted_text(name), quoted_text(model.name)));
    } else if (const double torque = most_torque(plugin); torque > 0) {
      joint->drive = plugin;
      joint->axes[0].most_effort = min(joint->axes[0].most_effort, torque);
    }
  }
}

}  // namespace trundle::sdf
