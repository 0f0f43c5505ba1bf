#pragma once

#include <optional>

#include "collision/pose.hpp"
#include "model/integral.hpp"

namespace trundle {

/// Moves a surface along an axis until it presses with a force.
struct Servo {
  Vec3 axis{};
  Schedule<double> force;
  double max_speed = 0;
};

/// What a servo and a program have done to a surface's motion so far.
struct Steering {
  std::uint32_t surface = 0;

  /// What a program has assigned holds from `since` on, in place of what the scene gives.
  std::optional<Vec3> velocity, spin, belt;
  double since = 0;
  Vec3 travel{};  ///< This and `turn` are from the start until `since`.
  Quaternion turn;

  /// A servo has gone `stroke` along its axis at `servo_since`, and goes on at `speed`.
  double servo_since = 0, stroke = 0, speed = 0;
  double creep = 0;    ///< The speed at which what it presses on is found to give way.
  double inertia = 0;  ///< Sets how quickly `creep` is learnt, in kg.
};

/// A surface's path. It spins about its pivot, which travels and shakes. Those in the Model are as the scene
/// gives them; those in the State's Surfaces also have the steering, and are what solvers ask.
struct SurfaceMotion {
  Pose start;
  Vec3 arm{};  ///< From the pivot to the origin of the shape's frame, at the start.
  Travel travel;
  Turn turn;
  Schedule<Vec3> belt;  ///< The velocity of the skin, beside that of the shape.
  Vec3 shake_amplitude{};
  double shake_rate = 0;  ///< rad/s.
  std::optional<Servo> servo;
  std::optional<Steering> steering;

  [[nodiscard]] bool shakes() const { return shake_rate != 0 && shake_amplitude != Vec3{}; }
  /// These two are true if it ever does.
  [[nodiscard]] bool moves() const;
  [[nodiscard]] bool has_belt() const { return !belt.is_zero() || (steering && steering->belt); }
  /// It is more than a steady drift, spin, belt and shake.
  [[nodiscard]] bool varies() const;
  /// The velocity, spin, belt and servo's force will stay as they are at `time`, or the first three die away.
  [[nodiscard]] bool is_steady_after(double time) const;

  [[nodiscard]] Vec3 pivot_at(double time) const;
  [[nodiscard]] Pose pose_at(double time) const;
  /// Of the pivot, without what a shake or a servo adds.
  [[nodiscard]] Vec3 drift_at(double time) const;
  /// Of the pivot.
  [[nodiscard]] Vec3 velocity_at(double time) const;
  [[nodiscard]] Vec3 spin_at(double time) const;
  [[nodiscard]] Vec3 belt_at(double time) const;
  /// Of the surface's material that is at `point`, where it faces along `normal`. The skin moves along the
  /// surface, and never through it.
  [[nodiscard]] Vec3 velocity_at(double time, const Vec3& point, const Vec3& normal) const {
    return velocity_at(time) + cross(spin_at(time), point - pivot_at(time)) +
           tangential(belt_at(time), normal);
  }

  /// Bounds between two times, with a servo at its present speed. The first is for any point within
  /// `distance` of the pivot.
  [[nodiscard]] double top_speed(double distance, double from, double until) const;
  [[nodiscard]] double top_spin(double from, double until) const;
  /// The highest speed of the skin that can be foreseen at the start.
  [[nodiscard]] double expected_speed(double distance) const;

  /// From `time` on, each that is given is held.
  void steer(double time, const std::optional<Vec3>& velocity, const std::optional<Vec3>& spin,
             const std::optional<Vec3>& belt_velocity);

  /// Calls `visit(schedule)` for each that is in force.
  template <class Visit>
  void for_each_schedule(const Visit& visit) const {
    if (!(steering && steering->velocity)) visit(travel.rate());
    if (!(steering && steering->spin)) visit(turn.rate());
    if (!(steering && steering->belt)) visit(belt);
    if (servo) visit(servo->force);
  }
};

}  // namespace trundle
