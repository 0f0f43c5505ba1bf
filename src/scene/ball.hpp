#pragma once

#include "scene/materials.hpp"

namespace trundle {

/// A named sphere. There are few enough to keep everything about each in one place.
struct Ball {
  std::string name;
  Origin origin;
  std::uint64_t id = 0;  ///< Unique among all spheres, and never used again.
  MaterialIndex material = Materials::kPlain;
  double radius = 0;
  double mass = 0;
  double inertia = 0;  ///< 0 for a point, which does not turn.
  bool fixed = false;
  Vec3 position{}, velocity{}, spin{};
  Quaternion rotation;
  std::optional<std::uint32_t> seat;  ///< The surface that it starts on.
};

}  // namespace trundle
