#pragma once

#include "collision/shape.hpp"
#include "model/materials.hpp"
#include "model/surface_motion.hpp"
#include "model/time_window.hpp"

namespace trundle {

struct Surface {
  std::string name;
  Origin origin;
  Shape shape;
  MaterialIndex material = Materials::kRigid;
  SurfaceMotion motion;
  bool holds = false;  ///< A ball that starts on it neither slips nor leaves.
  TimeWindow period{};
};

}  // namespace trundle
