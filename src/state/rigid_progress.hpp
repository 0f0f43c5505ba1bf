// What the solver for stiff bodies keeps from one step to the next.
#pragma once

#include <array>
#include <span>

#include "state/sphere.hpp"

namespace trundle::rigid {

/// A point at which two things touch, or may within a step. The members after `force` last for one substep.
struct Point {
  Vec3 lever{};     ///< From the first side's centre of mass.
  Vec3 normal{};    ///< Toward the first side.
  double gap = 0;   ///< Beyond the overlap that is held.
  double held = 0;  ///< The overlap with which the contact began, as that of a seated body.
  double bend = 0;  ///< How the gap accelerates as the shapes turn and slide, in m/s^2.
  double force = 0;

  double speed = 0;  ///< At which the gap grows.
  double bias = 0, impulse = 0;
  bool is_row = false;     ///< It takes part in the coming solve.
  bool is_struck = false;  ///< It takes part in an impact.
};

/// Slip along two tangents, twist, and rolling about the two tangents; or the forces that resist them.
using Rubbing = std::array<double, 5>;

/// The points of two things that face one way. They share one friction, which acts at their centre of
/// pressure. The members after `turn_rate` last for one substep.
struct Patch {
  std::uint32_t other = 0;  ///< A mover's index, or a surface's.
  bool on_surface = false;
  std::uint16_t part = 0, other_part = 0;  ///< Of the two bodies.
  std::uint16_t material = 0, other_material = 0;
  std::uint32_t first = 0, count = 0;  ///< Of its points.
  Vec3 apart{};  ///< From the other's centre of mass to this one's; on a surface, a Face's shift.
  Vec3 normal{}, tangent{};
  Vec3 centre{};             ///< As a point's lever.
  double spread = 0;         ///< The mean distance from the middle of the area that touches.
  double depth = 0;          ///< Of the contact law, under the load.
  double radius = 0;         ///< R*, for the contact law.
  double rolling_lever = 0;  ///< The most rolling torque for a normal force.
  double least_bounce = 0;   ///< No slower impact rebounds.
  Rubbing friction{};
  Vec3 slip_bend{};      ///< As a point's, for slip and twist.
  double turn_rate = 0;  ///< Of the normal.

  Rubbing impulse{};
  Vec3 start_slip{}, slip{}, bias{};  ///< Each for slip and twist.
  double preload = 0;                 ///< A normal impulse that has been given already.
};

struct Contacts {
  std::vector<Patch> patches;
  std::vector<Point> points;

  std::span<Point> of(const Patch& patch) { return {points.data() + patch.first, patch.count}; }
  [[nodiscard]] std::span<const Point> of(const Patch& patch) const {
    return {points.data() + patch.first, patch.count};
  }
};

/// A ball or body, by its centre of mass.
struct Mover {
  std::uint64_t id = 0;
  Vec3 position{};
  Quaternion rotation;
  Motion motion{};
  Motion acceleration{};    ///< In the last substep.
  Wrench<double> push{};    ///< All that acts on it but gravity, contacts and joints.
  Wrench<double> jolt{};    ///< An impulse that it gets as the coming step begins.
  bool is_asleep = false;   ///< Its contacts balance its load, so it is skipped until something changes.
  bool is_settled = false;  ///< It is asleep, or a moving surface carries it.
  std::optional<double> rest_since;
  Contacts contacts;  ///< With surfaces, fixed bodies and later movers.
};

/// What acts along one free axis of a joint, as forces or as impulses.
struct Efforts {
  double friction = 0, motor = 0, spring = 0;
  double low = 0, high = 0;  ///< Of the two limits. Neither is below 0.
};

/// A joint of the model, or a body's rail.
struct JointState {
  bool is_rail = false;
  std::uint64_t which = 0;  ///< The joint's index, or the body's id.
  Pose rail_frame;          ///< Where the body stands while its rail's spring is at rest.
  /// This and the next two are by free axis. Angles count whole turns.
  std::array<double, 3> position{}, speed{};
  std::array<Efforts, 3> efforts{};
  Wrench<double> reaction{};     ///< On the second side, about its anchor.
  double swing_rate = 0;         ///< How quickly the reaction makes the two sides swing about it.
  std::optional<double> target;  ///< A program's, in place of the motor's own.
};

/// The run at the end of the last whole step. The State's clock, bodies and ledger show a time from then up
/// to the next, and so the times at which a run is looked at have no effect on it.
struct Progress {
  double time = 0;
  std::uint64_t steps = 0;
  std::vector<Mover> movers;  ///< One for each body.
  Ledger ledger;
  double reported_until = -1;  ///< The impacts up to this time have been handed over.
  std::vector<JointState>
      joints;  ///< Those whose bodies are there, in the model's order, and then the rails.
};

}  // namespace trundle::rigid
