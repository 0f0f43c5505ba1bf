#pragma once

#include "core/math/quaternion.hpp"

namespace trundle {

/// Where a shape's frame is.
struct Pose {
  Vec3 position{};
  Quaternion rotation;

  [[nodiscard]] TRUNDLE_PORTABLE bool is_turned() const { return rotation.v != Vec3{}; }
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 direction_to_world(const Vec3& a) const {
    return is_turned() ? rotate(rotation, a) : a;
  }
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 to_world(const Vec3& point) const {
    return position + direction_to_world(point);
  }
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 to_local(const Vec3& point) const {
    return is_turned() ? rotate(inverse(rotation), point - position) : point - position;
  }
};

}  // namespace trundle
