#pragma once

#include "solvers/steps/ball_pairs.hpp"

namespace trundle {

/// Lengthens the steps of a few balls while no impact is under way or near. A tick is the step that the
/// scene's quickest impact needs.
class StepControl {
 public:
  StepControl(const Model& model, const Balls& balls, const BallPairs& pairs)
      : model_(model), balls_(balls), pairs_(pairs) {}

  /// Call at the start and after changes. The coming step must be one tick.
  void restart(const Clock& clock, bool has_grains);

  /// The most by which a gap closes in a lengthened step. The lists must show all that is so near.
  [[nodiscard]] double foresight() const { return foresight_; }

  /// Call before the kick. True if the next step is to be chosen, and false if it stays as it is.
  bool begin_step(const Clock& clock) { return foresight_ > 0 && looks_after(clock); }

  /// Once the contacts are found: the ticks in the next step. No gap closes faster than `top_speed`. The
  /// steps arrive at `stop`, and go on from there with one tick, so that any later time can be met as well.
  std::uint64_t choose(const StepContext& context, double top_speed, double stop);

  void serialise(Archive& archive);

 private:
  bool looks_after(const Clock& clock);
  [[nodiscard]] double allowed_by_surfaces(const StepContext& context, std::size_t ball, double most) const;
  [[nodiscard]] double allowed_by_pair(const Clock& clock, std::size_t i, std::size_t j, double most) const;

  const Model& model_;
  const Balls& balls_;
  const BallPairs& pairs_;
  double longest_ = 0, foresight_ = 0;  // 0 if steps keep their length.
  std::uint32_t held_for_ = 0;          // Steps.
  std::vector<Motion> accelerations_;   // In the last kick.
};

}  // namespace trundle
