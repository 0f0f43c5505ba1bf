#pragma once

#include <utility>

#include "solvers/solver.hpp"
#include "solvers/steps/ball_pairs.hpp"
#include "solvers/steps/flow/outlets.hpp"
#include "solvers/steps/flow/sources.hpp"
#include "solvers/steps/forces/force_stage.hpp"
#include "solvers/steps/skin.hpp"
#include "solvers/steps/step_control.hpp"
#include "solvers/steps/walkers/walkers.hpp"
#include "solvers/steps/watchdog.hpp"

namespace trundle {

/// The solver that takes steps: leapfrog, with lists of neighbours.
class Stepper final : public Solver {
 public:
  Stepper(const Model& model, Start start, const Hardware& hardware);

  bool advance(double time, std::uint64_t most_steps) override;
  Editable begin_edit() override;
  void end_edit(double step) override;

  [[nodiscard]] double time() const override;
  [[nodiscard]] double step() const override { return clock_.tick(); }
  [[nodiscard]] std::uint64_t steps() const override { return clock_.count(); }
  [[nodiscard]] bool at_rest() const override;

  [[nodiscard]] std::span<const Body> balls() const override { return balls_.all(); }
  [[nodiscard]] BodyState body(std::size_t ball) const override { return balls_.report(ball, clock_); }
  [[nodiscard]] std::size_t sphere_count() const override { return grains_->size() + balls_.size(); }
  [[nodiscard]] SphereReport sphere(std::size_t index) const override;
  void visit_grains_by_id(const SphereVisitor& visit) const override { grains_->visit_by_id(clock_, visit); }
  [[nodiscard]] Totals totals() const override;
  [[nodiscard]] std::vector<SurfaceLoad> surface_loads() const override;
  [[nodiscard]] ContactList contact_list() const override;
  [[nodiscard]] std::span<const OutletTally> outlets() const override { return outlets_.tallies(); }
  [[nodiscard]] const std::vector<std::string>& warnings() const override { return watchdog_.warnings(); }
  [[nodiscard]] std::optional<double> broken_at(const Spring& spring) const override;
  [[nodiscard]] std::vector<WalkerReport> walkers() const override { return walkers_.report(clock_); }
  [[nodiscard]] std::map<std::string, double> arrivals() const override { return walkers_.arrivals(); }
  std::vector<Impact> take_impacts() override { return std::exchange(impacts_, {}); }
  void serialise(Archive& archive) override;

 private:
  void take_step(double stop);
  /// Does what is due of outlets, sources, and surfaces that appear or vanish.
  void exchange();
  void resume();
  /// Brings all velocities up to the clock's time, ahead of a change.
  std::vector<Body>& synchronise();
  void restart();
  void rebuild_neighbours();
  void find_contacts();
  void plan_kick();
  void watch_grains_rest(const Speeds& speeds);
  [[nodiscard]] StepContext context() const { return {model_, surfaces_, clock_}; }

  const Model& model_;
  Workers workers_;
  Clock clock_;
  Surfaces surfaces_;
  Balls balls_;
  std::unique_ptr<ParticleBackend> grains_;
  BallPairs ball_pairs_;
  StepControl control_;
  ForceStage forces_;
  Walkers walkers_;
  Sources sources_;
  Outlets outlets_;
  Skin skin_;
  Watchdog watchdog_;
  Ledger ledger_;  // Up to the instant of the velocities.
  Ledger power_;   // What the ledger gains each second of the coming kick, beside the spheres' own losses.
  std::vector<Impact> impacts_;
  std::uint64_t grains_still_for_ = 0;  // Steps.
  double energy_before_edit_ = 0;
};

}  // namespace trundle
