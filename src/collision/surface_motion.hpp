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

/// A surface's given path: a steady drift and spin, and a shake. It depends on time alone.
struct SurfaceMotion {
  Pose start;
  Vec3 velocity{};
  Vec3 spin{};  ///< About the frame's origin.
  Vec3 belt{};  ///< The velocity of the skin, beside that of the shape.
  Vec3 shake_amplitude{};
  double shake_rate = 0;  ///< rad/s.

  [[nodiscard]] bool shakes() const { return shake_rate != 0 && shake_amplitude != Vec3{}; }
  [[nodiscard]] bool moves() const { return velocity != Vec3{} || spin != Vec3{} || shakes(); }

  [[nodiscard]] Vec3 position_at(double time) const {
    const Vec3 drifted = start.position + time * velocity;
    return shakes() ? drifted + std::sin(shake_rate * time) * shake_amplitude : drifted;
  }

  [[nodiscard]] Pose pose_at(double time) const {
    return {position_at(time), spin == Vec3{} ? start.rotation : rotation_by(time * spin) * start.rotation};
  }

  /// Of the frame's origin.
  [[nodiscard]] Vec3 velocity_at(double time) const {
    return shakes() ? velocity + (shake_rate * std::cos(shake_rate * time)) * shake_amplitude : velocity;
  }

  /// Of the surface's material that is at `point`, where it faces along `normal`.
  [[nodiscard]] Vec3 velocity_at(double time, const Vec3& point, const Vec3& normal) const {
    return velocity_at(time) + cross(spin, point - position_at(time)) + skin_velocity(normal);
  }

  /// The skin moves along the surface, and never through it.
  [[nodiscard]] Vec3 skin_velocity(const Vec3& normal) const { return tangential(belt, normal); }

  /// The highest speed of any point within `distance` of the frame's origin.
  [[nodiscard]] double top_speed(double distance) const {
    return length(velocity) + shake_rate * length(shake_amplitude) + length(spin) * distance;
  }
};

}  // namespace trundle
