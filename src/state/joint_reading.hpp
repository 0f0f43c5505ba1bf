#pragma once

#include "state/sphere.hpp"

namespace trundle {

/// A joint as results show it. A universal joint's numbers are of its first axis, and a ball joint's are
/// sizes.
struct JointReading {
  std::size_t joint = 0;  ///< Among the model's.
  double position = 0, speed = 0;
  double effort = 0;        ///< The motor's.
  double energy = 0;        ///< In the spring.
  Wrench<double> reaction;  ///< All that the joint does to its second side, about the anchor.
};

}  // namespace trundle
