#pragma once

#include "state/state.hpp"

namespace trundle {

/// The springs that are attached off centre, or to the world.
class AnchoredSprings {
 public:
  AnchoredSprings(const Model& model, State& state)
      : model_(model), bodies_(state.bodies), broken_(state.broken_springs) {}

  /// Call when springs or bodies have been added or removed.
  void connect();
  [[nodiscard]] bool empty() const { return links_.empty(); }
  [[nodiscard]] bool have_dashpots() const { return have_dashpots_; }

  /// `expected` holds each body's motion at the clock's time, if there are dashpots. Returns the square of
  /// the highest spin that swings an anchor round.
  double apply(const Clock& clock, std::span<const Motion> expected, Ledger& ledger);
  /// Once the kick is planned. The work of every torque is booked as a loss, which a spring's is not.
  void review(Ledger& power);

 private:
  struct Link {
    laws::SpringLaw<double> law;
    double breaks_at;
    std::uint64_t id;
    std::array<Vec3, 2> anchors;
    std::array<std::optional<std::uint32_t>, 2> bodies;  // Empty for the world.
    std::array<Vec3, 2> elastic_torques{};
  };

  // False if it snaps.
  bool pull(Link& link, std::span<const Motion> expected, Ledger& ledger);

  const Model& model_;
  Bodies& bodies_;
  std::vector<Link> links_;  // Those that hold.
  std::map<std::uint64_t, double>& broken_;
  bool have_dashpots_ = false;
};

}  // namespace trundle
