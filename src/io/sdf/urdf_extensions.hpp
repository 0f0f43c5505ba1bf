// The <gazebo> elements with which a URDF file says what URDF cannot.
#pragma once

#include "io/sdf/draft.hpp"
#include "io/sdf/report.hpp"

namespace trundle::sdf {

struct UrdfLink {
  Draft link;
  std::vector<Draft> collisions;
};

struct UrdfJoint {
  Draft joint;
  bool merges = false;  ///< Its two links are to become one.
};

/// The SDF that has been made of a <robot>.
struct UrdfRobot {
  Draft model;
  std::map<std::string, UrdfLink> links;
  std::map<std::string, UrdfJoint> joints;
};

void apply_extensions(const Element& robot, UrdfRobot& made, Report& report);

}  // namespace trundle::sdf
