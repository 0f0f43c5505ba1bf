#pragma once

#include "solvers/solver.hpp"
#include "solvers/steps/clock.hpp"

namespace trundle {

/// The indices of what is to be removed, ascending.
struct Leavers {
  std::vector<std::uint32_t> grains, balls;

  [[nodiscard]] bool empty() const { return grains.empty() && balls.empty(); }
};

/// A scene's outlets at work. Removing anything costs several steps, so they do not look at every step: only
/// so often that nothing moves by more than the smallest radius in between, or by half of an outlet.
class Outlets {
 public:
  explicit Outlets(const Model& model);

  /// Counts what is in an outlet, if it is time to look. The caller removes it.
  Leavers take(const Clock& clock, std::span<const Ball> balls, const Grains& grains);
  /// Call when spheres have been added or changed.
  void look_soon() { next_look_ = 0; }

  [[nodiscard]] bool is_due(const Clock& clock) const {
    return !tallies_.empty() && clock.count() >= next_look_;
  }
  [[nodiscard]] std::span<const OutletTally> tallies() const { return tallies_; }

 private:
  bool count_if_inside(const Vec3& position, double mass);

  const Model& model_;
  std::vector<OutletTally> tallies_;
  std::uint64_t next_look_ = 0;  // A step.
};

}  // namespace trundle
