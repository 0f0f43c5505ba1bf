#pragma once

#include <span>

#include "model/joint.hpp"
#include "solvers/rigid/impulse_problem.hpp"
#include "state/sphere.hpp"

namespace trundle::rigid {

/// So much play marks a coordinate that is left to the other joints of its loop.
inline constexpr double kLoosePlay = 0.02;

/// How the two sides of a joint stand to each other, in six coordinates: three lengths, and then three
/// angles. Those that the joint locks are 0 while it is met.
struct JointPlacement {
  Vec3 anchor;                     ///< The second side's.
  std::array<Vec3, 6> directions;  ///< Of the force at the anchor, or the couple, that works on each.
  Six coordinates{};
  /// The miss that each locked one may have, as a share of the joint's length. It is above 0 where the other
  /// joints of a loop hold that coordinate too, or nearly so.
  Six play{};

  /// From the second side's motion at the anchor, less the first's.
  [[nodiscard]] double speed(std::size_t k, const Motion& relative) const {
    return dot(directions[k], k < 3 ? relative.velocity : relative.spin);
  }
};

/// The coordinates that a kind of joint leaves free, the motor's first; and the others.
std::span<const std::uint8_t> free_axes(JointType type);
std::span<const std::uint8_t> locked_axes(JointType type);

/// `frames` are in the world. Free angles come within half a turn of `near`, which is by free axis.
JointPlacement place_joint(const Joint& joint, const std::array<Pose, 2>& frames, const Three& near);

/// A frame that is given in a thing's own, as it stands in the world.
inline Pose in_world(const Pose& thing, const Pose& frame) {
  return {thing.position + rotate(thing.rotation, frame.position), thing.rotation * frame.rotation};
}

/// The rotation that takes z to `axis`, and y to a right angle with both `axis` and `beside`.
Quaternion frame_along(const Vec3& axis, const Vec3& beside);

}  // namespace trundle::rigid
