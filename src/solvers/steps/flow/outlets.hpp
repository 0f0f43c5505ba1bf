#pragma once

#include "solvers/solver.hpp"
#include "solvers/steps/clock.hpp"

namespace trundle {

/// What one look in the outlets has found.
struct OutletScan {
  std::vector<OutletTally> tallies;  ///< By outlet.
  /// Of all that moves, inside or not. They set the time of the next look.
  double least_radius = kInfinity, top_speed_squared = 0;

  [[nodiscard]] bool empty() const;
  void include(const OutletScan& other);
};

/// Replaces `inside` by the indices of the grains that are in an outlet, ascending.
OutletScan look_in_outlets(const Model& model, const Particles& grains, std::vector<std::uint32_t>& inside);
OutletScan look_in_outlets(const Model& model, std::span<const Body> balls,
                           std::vector<std::uint32_t>& inside);

/// A scene's outlets at work. Removing anything costs several steps, so they do not look at every step: only
/// so often that nothing moves by more than the smallest radius in between, or by half of an outlet.
class Outlets {
 public:
  explicit Outlets(const Model& model);

  /// Counts what the caller has found, and will remove.
  void take(const Clock& clock, const OutletScan& found);
  /// Call when spheres have been added or changed.
  void look_soon() { next_look_ = 0; }

  [[nodiscard]] bool is_due(const Clock& clock) const {
    return !tallies_.empty() && clock.ticks() >= next_look_;
  }
  [[nodiscard]] std::span<const OutletTally> tallies() const { return tallies_; }

  void serialise(Archive& archive);

 private:
  const Model& model_;
  std::vector<OutletTally> tallies_;
  std::uint64_t next_look_ = 0;  // In ticks.
};

}  // namespace trundle
