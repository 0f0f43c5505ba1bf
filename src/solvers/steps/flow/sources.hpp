#pragma once

#include "setup/fill.hpp"
#include "solvers/steps/clock.hpp"

namespace trundle {

class ParticleBackend;

/// A scene's sources at work. Adding grains costs several steps, so they come in small batches.
class Sources {
 public:
  explicit Sources(const Model& model);

  /// The grains that are due now, placed clear of what is there. The caller adds them. If a source falls
  /// behind its rate for want of room, that goes to `warnings`, once.
  Particles give(const Clock& clock, std::span<const Body> balls, ParticleBackend& grains,
                 std::vector<std::string>& warnings);

  [[nodiscard]] bool is_due(const Clock& clock) const { return clock.has_reached(next_time_); }
  [[nodiscard]] bool has_more_to_come() const { return next_time_ < kInfinity; }

  void serialise(Archive& archive);

 private:
  struct State {
    Random random;
    std::uint64_t count = 0;
    double amount = 0;            // Given so far, in the unit of the rate.
    double next_radius = 0;       // Drawn, but not yet due.
    std::vector<double> waiting;  // Radii that were due, and found no room. They descend.
    double next_time = 0;
    bool has_warned = false;
  };

  static void draw(const Source& source, double owed, State& state);
  void place(const Source& source, const Present& present, State& state, Particles& given) const;

  const Model& model_;
  std::vector<State> states_;
  double next_time_ = kInfinity;
};

}  // namespace trundle
