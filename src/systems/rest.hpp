// What a run that waits for rest must know beside whether things are still, under any solver.
#pragma once

#include "systems/reports.hpp"

namespace trundle {

/// Springs never stop grains exactly. They count as still under this share of the smallest radius a second,
/// and under as many radians a second.
inline constexpr double kStillGrainRate = 1e-3;

/// The speed under which a grain is still.
inline double still_speed_of_grains(const State& state) {
  const double radius = state.baseline.least_radius;  // Infinite if there are only points.
  return radius < kInfinity ? kStillGrainRate * radius : kStill;
}

/// Tells whether all that moves has fallen off: it goes down, below all else, and nothing can catch it.
class FallSurvey {
 public:
  FallSurvey(const Model& model, const State& state, double now);

  /// False if planes or periodic faces keep everything in.
  [[nodiscard]] bool is_open() const { return floor_ > -kInfinity; }
  void add(std::uint64_t id, const Vec3& position, const Vec3& velocity, double radius, bool is_still);
  /// Of a sphere that moves, once all have been added.
  [[nodiscard]] bool has_fallen(std::uint64_t id, const Vec3& position, const Vec3& velocity,
                                double radius) const;
  [[nodiscard]] bool only_the_fallen_move() const;

 private:
  [[nodiscard]] bool falls_freely(std::uint64_t id, const Vec3& velocity) const;

  const Model& model_;
  const State& state_;
  double now_;
  Vec3 up_{};
  double floor_ = -kInfinity;  // Of all that stays; infinite if there is nothing to fall from.
  double highest_mover_ = -kInfinity;
};

/// For a solver that takes steps, to call every few hundred of them. It counts in the State's Resting.
void look_for_falls(const RunView& run, Resting& resting);
/// True once several such looks in a row have found nothing else moving.
inline bool only_the_fallen_move(const Resting& resting) { return resting.only_falls_for >= 3; }

/// For a scene in which all is still: true unless a force, source, gate or moving surface is on its way.
bool nothing_is_coming(const RunView& run);
/// The same for a solver to call after each step at which all is still. It notes when to look again.
bool wait_is_over(const RunView& run, Resting& resting);

/// What a program's force function will do cannot be known, so a run that has one goes on to its duration.
inline bool stops_at_rest(const Model& model) {
  return model.world.until_rest && model.forces.functions.empty();
}

/// For the end of a run until rest. The first names what fell off, and the second what still moves and how,
/// or else what the run waits for.
std::optional<std::string> tell_of_fallen(const RunView& run);
std::string tell_of_unrest(const RunView& run);

}  // namespace trundle
