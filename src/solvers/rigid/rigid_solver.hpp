#pragma once

#include "solvers/rigid/dynamics.hpp"
#include "solvers/solver.hpp"
#include "systems/forces/force_stage.hpp"
#include "systems/reports.hpp"

namespace trundle::rigid {

/// The solver for stiff balls and bodies. Contacts do not give way, so a step can be milliseconds long.
class RigidSolver final : public Solver {
 public:
  RigidSolver(const Model& model, State& state, const ParticleBackend& particles, const Workers& workers);

  void begin() override;
  void resume() override;
  bool advance(double time, std::uint64_t most_steps) override;
  [[nodiscard]] bool at_rest() const override;
  void begin_edit() override;
  void end_edit() override;
  void steer(const std::function<void()>& change) override;

 private:
  /// The end of the coming step.
  [[nodiscard]] double next_stop() const;
  /// Moves `progress` on to `end`, within one step, and appends its impacts.
  void move(Progress& progress, double end, std::vector<Impact>& impacts);
  /// Sets the movers' pushes to the forces of the middle of a step.
  void find_pushes(Progress& progress, double duration, Ledger& power);
  void book_pushes(Progress& progress, std::span<const Mover> before, double duration);
  /// Lets bodies leave, and surfaces appear or vanish.
  void change_scene();
  void restart();
  [[nodiscard]] bool is_still() const;
  bool ends_at_rest();
  /// Makes the State show `time`, which is within the coming step.
  void show(double time);
  void show(const Progress& progress, double time);
  void hand_over(std::vector<Impact>& impacts);
  void place_surfaces(const Progress& progress);
  [[nodiscard]] RunView view() const { return {model_, state_, particles_}; }

  const Model& model_;
  State& state_;
  const ParticleBackend& particles_;
  ForceStage forces_;
  Dynamics dynamics_;
  std::vector<Wrench<double>> lossy_loads_;  // By body, in the step.
  Progress ahead_;                           // What is shown, if that is within a step.
  std::vector<Impact> impacts_ahead_;
  std::map<std::uint64_t, double> broken_ahead_;
  bool shows_ahead_ = false;
};

}  // namespace trundle::rigid
