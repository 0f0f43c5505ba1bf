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
  double own_mobility = 0;  ///< Along the first free axis, of the two sides by themselves.
  /// Mechanisms are trees of joints, and some further joints that close loops. This is the side that is
  /// further from the tree's root, and these are the movers that hang on it, its own among them.
  std::size_t outer = 1;
  std::span<const std::uint32_t> beyond;
  std::vector<std::uint32_t> loop;  ///< The tree's joints round the loop that this one closes.
  bool closes_loop = false;

  double mobility = 0;  ///< As `own_mobility`, or with all that hangs on it where that matters.
  double weight = 0;    ///< The effort of gravity on all that, along the first free axis.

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
