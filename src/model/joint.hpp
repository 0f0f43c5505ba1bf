#pragma once

#include <array>
#include <optional>

#include "collision/pose.hpp"
#include "core/location.hpp"
#include "laws/joint.hpp"
#include "model/schedule.hpp"

namespace trundle {

enum class JointType : std::uint8_t { kHinge, kSlider, kBall, kUniversal, kFixed };
inline const std::vector<std::string> kJointTypeNames{"hinge", "slider", "ball", "universal", "fixed"};

/// One of the two things that a joint joins.
struct JointSide {
  enum Kind : std::uint8_t { kWorld, kSurface, kBody };

  Kind kind = kWorld;
  std::uint64_t which = 0;  ///< A surface's index, or a body's id.

  auto operator<=>(const JointSide&) const = default;
};

struct Motor {
  enum Kind : std::uint8_t { kSpeed, kPosition, kEffort };

  Kind kind = kSpeed;
  Schedule<double> target;
  double max_effort = kInfinity;
  double max_speed = 0;  ///< At which it catches up with a position.
};

inline const std::vector<std::string> kMotorKindNames{"speed", "position", "effort"};

struct JointLimits {
  double low = -kInfinity, high = kInfinity;
};

struct Joint {
  std::string name;
  Origin origin;
  JointType type = JointType::kFixed;
  std::array<JointSide, 2> sides;
  /// The joint's frame in each side's own. Its origin is the anchor, and its z the axis. At the start the two
  /// are one.
  std::array<Pose, 2> frames;
  Vec3 second_axis{1, 0, 0};  ///< In the second side's joint frame, with no y.
  double start = 0;           ///< The position at the start.
  std::array<JointLimits, 2> limits;
  laws::JointLaw<double> law;
  std::optional<Motor> motor;
};

class Joints {
 public:
  Joints() = default;
  explicit Joints(std::vector<Joint> joints);

  [[nodiscard]] const std::vector<Joint>& all() const { return all_; }
  [[nodiscard]] bool empty() const { return all_.empty(); }
  /// Things that a joint joins do not collide.
  [[nodiscard]] bool join(std::uint64_t body, const JointSide& other) const;
  [[nodiscard]] bool hold(std::uint64_t body) const;

 private:
  std::vector<Joint> all_;
  std::vector<std::pair<std::uint64_t, JointSide>> neighbours_;  // Ascending.
};

}  // namespace trundle
