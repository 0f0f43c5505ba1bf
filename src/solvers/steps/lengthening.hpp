#pragma once

#include "state/state.hpp"

namespace trundle {

/// Lengthens the steps of a few balls while no impact is under way or near. A tick is the step that the
/// scene's quickest impact needs.
class Lengthening {
 public:
  Lengthening(const Model& model, State& state)
      : model_(model), bodies_(state.bodies), own_(state.stepping) {}

  /// Call at the start and after changes. The coming step must be one tick.
  void restart(const Clock& clock, bool keeps_ticks);

  /// Call before the kick. True if the next step is to be chosen, and false if it stays as it is.
  bool begin_step(const Clock& clock) { return own_.foresight > 0 && looks_after(clock); }
  /// Once the contacts are found: the ticks in the next step. No gap closes faster than `top_speed`. The
  /// steps arrive at `stop`.
  std::uint64_t choose(const StepContext& context, double top_speed, double stop);

 private:
  bool looks_after(const Clock& clock);
  [[nodiscard]] double allowed_by_surfaces(const StepContext& context, std::size_t ball, double most) const;
  [[nodiscard]] double allowed_by_pair(const Clock& clock, std::size_t i, std::size_t j, double most) const;

  const Model& model_;
  const Bodies& bodies_;
  Stepping& own_;
  std::vector<Motion> accelerations_;  // In the last kick.
};

}  // namespace trundle
