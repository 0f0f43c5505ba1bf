#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/sdf/drives.hpp"
#include "io/sdf/schema.hpp"

namespace trundle::sdf {
namespace {

// Gazebo's own systems that run, show or measure a world, by the ends of their names.
constexpr std::array kHarmlessSystems{"::Physics",
                                      "::UserCommands",
                                      "::SceneBroadcaster",
                                      "::Sensors",
                                      "::Contact",
                                      "::Imu",
                                      "::JointStatePublisher",
                                      "::PosePublisher",
                                      "::OdometryPublisher",
                                      "::ForceTorque",
                                      "::Altimeter",
                                      "::AirPressure",
                                      "::Magnetometer",
                                      "::NavSat",
                                      "::Label",
                                      "::LogRecord",
                                      "::LogVideoRecorder",
                                      "::CameraVideoRecorder",
                                      "::AirSpeed",
                                      "::LogicalCamera",
                                      "::LogicalAudioSensorPlugin",
                                      "::Thermal",
                                      "::ThermalSensor",
                                      "::TouchPlugin",
                                      "::PerformerDetector",
                                      "::ParticleEmitter",
                                      "::RFComms",
                                      "::PerfectComms",
                                      "::CommsEndpoint"};
// The same from Gazebo Classic and ROS, by the ends of their files.
constexpr std::array kHarmlessFiles{"gazebo_ros_state.so",
                                    "gazebo_ros_properties.so",
                                    "gazebo_ros_p3d.so",
                                    "gazebo_ros_f3d.so",
                                    "gazebo_ros_joint_state_publisher.so",
                                    "gazebo_ros_ft_sensor.so",
                                    "gazebo_ros_imu.so",
                                    "gazebo_ros_gps.so",
                                    "gazebo_ros_baro.so",
                                    "gazebo_ros_magnetic.so",
                                    "gazebo_ros_bumper.so",
                                    "gazebo_ros_projector.so",
                                    "gazebo_ros_video.so",
                                    "realsense_gazebo_plugin.so",
                                    "RealSensePlugin.so",
                                    "FlashLightPlugin.so",
                                    "LedPlugin.so",
                                    "ContainPlugin.so",
                                    "TouchPlugin.so",
                                    "HeightmapLODPlugin.so",
                                    "LinkPlot3DPlugin.so"};

bool moves_nothing(const std::string& name, const std::string& file) {
  const auto ends_in = [](const std::string& text, const auto& ends) {
    return std::ranges::any_of(ends, [&](const char* end) { return text.ends_with(end); });
  };
  const bool is_system = name.starts_with("gz::") || name.starts_with("ignition::");
  return (is_system && ends_in(name, kHarmlessSystems)) || ends_in(file, kHarmlessFiles);
}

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
    const std::string file = plugin.attribute("filename");
    if (file.find("InitialVelocityPlugin") != std::string::npos && scope.kind == Frame::Kind::kModel) {
      set_velocities(plugin, scope, links, report);
    } else if (is_drive(plugin) && scope.kind == Frame::Kind::kModel) {
      apply_drive(plugin, scope, links, report);
    } else if (!moves_nothing(plugin.attribute("name"), file)) {
      report.reject_part(
          plugin, fmt::format("the plugin {}, which might move something and is not run", quoted_text(file)));
    }
  }
}

// Of the plugins of sensors, this one alone does more than observe.
void reject_breaking(const Joint& joint, Report& report) {
  for (const Element& sensor : joint.frame->element.children("sensor")) {
    for (const Element& plugin : sensor.children("plugin")) {
      if (plugin.attribute("filename").find("BreakableJointPlugin") != std::string::npos)
        report.reject_part(plugin, "the plugin BreakableJointPlugin, as joints do not break");
    }
  }
}

}  // namespace

void apply_plugins(const Frame& world, Links& links, Report& report) {
  apply_plugins_in(world.element, world, links, report);
  for (const Frame* model : world.all(Frame::Kind::kModel)) {
    if (report.is_rejected(model->outermost().name)) continue;
    apply_plugins_in(model->element, model->unmerged(), links, report);
    apply_plugins_in(model->include, model->unmerged(), links, report);
  }
  for (const Joint& joint : links.joints) reject_breaking(joint, report);
}

}  // namespace trundle::sdf
