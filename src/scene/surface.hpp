#pragma once

#include "geometry/shape.hpp"
#include "geometry/surface_motion.hpp"
#include "scene/materials.hpp"
#include "scene/period.hpp"

namespace trundle {

struct Surface {
  std::string name;
  Origin origin;
  Shape shape;
  MaterialIndex material = Materials::kRigid;
  SurfaceMotion motion;
  bool holds = false;  ///< A ball that starts on it neither slips nor leaves.
  Period period{};
};

}  // namespace trundle
