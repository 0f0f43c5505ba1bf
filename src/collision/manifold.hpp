#pragma once

#include <cstdint>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

/// One of the points at which two shapes press on each other.
struct ContactPoint {
  Vec3 point;   ///< On the surface of the second shape.
  Vec3 normal;  ///< Toward the first shape.
  double depth;
  /// How much of a whole contact this is. A face counts as four, however many points hold it, so the force
  /// does not jump when points come and go.
  double weight = 1;
  double radius = 0, other_radius = 0;  ///< As the contact laws see the two sides.
  std::uint32_t face = 0;               ///< Which of a list of faces it is on.
  Vec3 offset{};  ///< Against faces: from the first shape's centre to that of the sphere which stands for it
                  ///< here.

  [[nodiscard]] Vec3 middle() const { return point - (0.5 * depth) * normal; }
};

/// All the points at which two things touch.
using Manifold = std::vector<ContactPoint>;

}  // namespace trundle
