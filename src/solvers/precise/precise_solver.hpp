#pragma once

#include "solvers/precise/journal.hpp"
#include "solvers/precise/trajectory.hpp"
#include "solvers/solver.hpp"
#include "systems/reports.hpp"

namespace trundle::precise {

/// The solver with an adaptive step, for named balls. setup/solver_limits.hpp says what it does not take.
class PreciseSolver final : public Solver {
 public:
  PreciseSolver(const Model& model, State& state, const ParticleBackend& no_particles);

  void begin() override;
  void resume() override;
  bool advance(double time, std::uint64_t most_steps) override;
  [[nodiscard]] bool at_rest() const override;
  void begin_edit() override;
  void end_edit() override;

 private:
  void begin_at(StatePoint point);
  bool walk_toward(double time, std::uint64_t most_steps);
  void note_event();
  /// Puts into the book of loads, as what lies ahead, the impulses of the current stride up to `end`.
  void sum_loads(const StatePoint& end);
  /// Brings the rest of the State to a time in the current stride.
  void show(double time);
  void show_motion(const StatePoint& point);

  const Model& model_;
  State& state_;
  RunView view_;
  Dynamics dynamics_;
  Trajectory trajectory_;
  Journal journal_;
  StatePoint now_, middle_;
};

}  // namespace trundle::precise
