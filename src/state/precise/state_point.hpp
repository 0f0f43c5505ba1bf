#pragma once

#include <tuple>

#include "state/precise/mover.hpp"
#include "state/sphere.hpp"

namespace trundle::precise {

/// A ball and something that it may meet.
struct Pairing {
  enum Kind { kBall, kSurface, kCutoff };  ///< The last is the reach of a pair force between two balls.

  Kind kind;
  std::uint32_t ball, other;  ///< Indices; `other` is a ball's or a surface's.
  std::uint32_t part;         ///< The surface's face, or the pair force.
  std::uint64_t ball_id, other_id;

  /// Outlasts the adding and removing of balls.
  using Key = std::tuple<Kind, std::uint64_t, std::uint64_t, std::uint32_t>;
  [[nodiscard]] Key key() const { return {kind, ball_id, other_id, part}; }
};

struct Gap {
  double depth;  ///< Below 0 if the two are apart.
  double closing_speed;
  Vec3 normal;  ///< Toward the ball.
};

/// A pairing that is closed.
struct Contact {
  Pairing pairing;
  double approach_speed;  ///< Hunt and Crossley's v0.
};

/// A contact at one moment.
struct Press {
  Pairing pairing;
  Gap gap;
  double radius;  ///< R*.
  double normal_force;
  Vec3 force;  ///< On the ball.
};

/// All that follows from the integrator's numbers at one time.
struct StatePoint {
  double time = 0;
  std::vector<Mover> balls;
  std::vector<Press> presses;
  Ledger ledger, power;
};

}  // namespace trundle::precise
