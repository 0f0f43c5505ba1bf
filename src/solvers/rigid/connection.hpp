#pragma once

#include "solvers/rigid/joint_frames.hpp"
#include "state/rigid_progress.hpp"

namespace trundle::rigid {

inline constexpr std::uint32_t kNoMover = UINT32_MAX;

/// What follows from a joint and its state, and what a substep notes about them.
struct Connection {
  const Joint* joint = nullptr;
  std::array<std::uint32_t, 2> movers{kNoMover, kNoMover};  ///< For each side that is a body.
  std::array<bool, 2> moves{};                              ///< False also for a fixed body.
  double length = 0;                                        ///< Makes a distance of an angle.
  double mobility = 0;  ///< Along the first free axis, of the two sides by themselves.

  JointPlacement at, start;
  Six bend{};  ///< What the coming drift adds to each coordinate's speed.
  /// The impulses of this half of the substep, and of the first. Friction, motors and limits have the whole
  /// substep's in the second half.
  Six locked{};
  std::array<Efforts, 3> impulses{}, first{};
  Three start_speed{}, mean_speed{};
  double first_work = 0;  ///< Of a moving surface.

  /// The mover that lists it.
  [[nodiscard]] std::uint32_t owner() const { return movers[moves[1] ? 1 : 0]; }
  [[nodiscard]] double scale(std::size_t coordinate) const { return coordinate < 3 ? 1 : length; }
};

}  // namespace trundle::rigid
