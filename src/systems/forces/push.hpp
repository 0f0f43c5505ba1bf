#pragma once

#include "state/sphere.hpp"

namespace trundle {

/// What users' forces do to one sphere. Their work is counted as coming from outside.
struct Push {
  Vec3 force{}, torque{};

  [[nodiscard]] TRUNDLE_PORTABLE bool is_finite() const {
    return std::isfinite(dot(force + torque, Vec3{1, 1, 1}));
  }

  [[nodiscard]] TRUNDLE_PORTABLE Load added_to(const Load& load) const {
    return {load.elastic + force, load.lossy, load.torque + torque};
  }

  /// Over a kick. The work of every torque is booked as a loss, which this one's is not.
  [[nodiscard]] TRUNDLE_PORTABLE Ledger power(const Motion& before, const Motion& after) const {
    const Motion mean = between(before, after, 0.5);
    const double turning = dot(torque, mean.spin);
    return {turning, turning + dot(force, mean.velocity)};
  }
};

/// The motion at the next step's time, if the coming kick's acceleration goes on.
TRUNDLE_INLINE Motion foreseen(const Motion& before, const Motion& after, const Clock& clock) {
  return between(before, after, 1 + 0.5 * clock.step() / clock.kick());
}

}  // namespace trundle
