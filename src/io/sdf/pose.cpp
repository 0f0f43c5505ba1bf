#include "io/sdf/pose.hpp"

namespace trundle::sdf {

Pose read_pose(const Element& pose) {
  if (pose.text().empty()) return {};
  const std::string format = pose.attribute("rotation_format");
  const bool in_degrees = pose.flag_attribute("degrees");
  if (format == "quat_xyzw") {
    if (in_degrees) pose.refuse("a quaternion cannot be in degrees");
    const std::vector<double> n = pose.numbers(7);
    const Quaternion turn{n[6], {n[3], n[4], n[5]}};
    if (turn.w * turn.w + length_squared(turn.v) == 0) pose.refuse("a quaternion cannot be all zero");
    return {{n[0], n[1], n[2]}, normalized(turn)};
  }
  if (!format.empty() && format != "euler_rpy")
    pose.refuse("rotation_format must be euler_rpy or quat_xyzw, but is " + quoted_text(format));
  const std::vector<double> n = pose.numbers(6);
  const double unit = in_degrees ? kPi / 180 : 1;
  return {
      {n[0], n[1], n[2]},
      rotation_by({0, 0, unit * n[5]}) * rotation_by({0, unit * n[4], 0}) * rotation_by({unit * n[3], 0, 0})};
}

std::string base_name(const Element& pose) {
  // Before SDF 1.7 the attribute was called "frame".
  return pose.attribute(pose.attribute("relative_to").empty() ? "frame" : "relative_to");
}

}  // namespace trundle::sdf
