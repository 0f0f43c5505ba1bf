#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/sdf/links.hpp"
#include "io/sdf/schema.hpp"

namespace trundle::sdf {
namespace {

// Gazebo's own systems that run, show or measure a world, by the ends of their names.
constexpr std::array kHarmlessSystems{
    "::Physics", "::UserCommands",        "::SceneBroadcaster", "::Sensors",     "::Contact",
    "::Imu",     "::JointStatePublisher", "::PosePublisher",    "::ForceTorque", "::LogRecord"};

void set_velocities(const Element& plugin, const Frame& model, Links& links, Report& report) {
  check_schema(plugin, "velocity_plugin", report);
  for (const auto& [name, member] : model.by_name) {
    if (Link* link = links.of(member)) {
      link->velocity = plugin["linear"].vector_or(link->velocity);
      link->spin = plugin["angular"].vector_or(link->spin);
    }
  }
}

void apply_plugins_in(const Element& owner, const Frame& scope, Links& links, Report& report) {
  for (const Element& plugin : owner.children("plugin")) {
    const std::string file = plugin.attribute("filename"), name = plugin.attribute("name");
    const bool is_harmless =
        (name.starts_with("gz::") || name.starts_with("ignition::")) &&
        std::ranges::any_of(kHarmlessSystems, [&](const char* end) { return name.ends_with(end); });
    if (file.find("InitialVelocityPlugin") != std::string::npos && scope.kind == Frame::Kind::kModel) {
      set_velocities(plugin, scope, links, report);
    } else if (!is_harmless) {
      report.warn(plugin, fmt::format("the plugin {} is not run, so whatever it would do is dropped",
                                      quoted_text(file)));
    }
  }
}

}  // namespace

void apply_plugins(const Frame& world, Links& links, Report& report) {
  apply_plugins_in(world.element, world, links, report);
  for (const Frame* model : world.all(Frame::Kind::kModel)) {
    apply_plugins_in(model->element, model->unmerged(), links, report);
    apply_plugins_in(model->include, model->unmerged(), links, report);
  }
}

}  // namespace trundle::sdf
