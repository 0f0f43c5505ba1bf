#pragma once

#include <set>

#include "solvers/precise/journal.hpp"
#include "solvers/precise/trajectory.hpp"
#include "solvers/solver.hpp"

namespace trundle::precise {

/// The solver with an adaptive step, for named balls. setup/solver_limits.hpp says what it does not take.
class PreciseSolver final : public Solver {
 public:
  PreciseSolver(const Model& model, Start start);

  bool advance(double time, std::uint64_t most_steps) override;
  Editable begin_edit() override;
  void end_edit(double step) override;

  [[nodiscard]] double time() const override { return now_.time; }
  [[nodiscard]] double step() const override { return 0; }
  [[nodiscard]] std::uint64_t steps() const override { return trajectory_.steps(); }
  [[nodiscard]] bool at_rest() const override;

  [[nodiscard]] std::span<const Body> balls() const override { return balls_; }
  [[nodiscard]] BodyState body(std::size_t ball) const override;
  [[nodiscard]] std::optional<double> friction_needed(std::size_t ball) const override {
    return journal_.friction_needed(ball, now_);
  }
  [[nodiscard]] std::size_t sphere_count() const override { return balls_.size(); }
  [[nodiscard]] SphereReport sphere(std::size_t index) const override;
  [[nodiscard]] Totals totals() const override { return dynamics_.totals(now_); }
  [[nodiscard]] std::vector<SurfaceLoad> surface_loads() const override {
    return dynamics_.surface_loads(now_);
  }
  [[nodiscard]] const std::vector<std::string>& warnings() const override { return warnings_; }
  [[nodiscard]] std::optional<double> broken_at(const Spring& spring) const override;
  std::vector<Impact> take_impacts() override { return journal_.take_impacts(); }
  void serialise(Archive& archive) override;

 private:
  void begin_at(StatePoint point);
  bool walk_toward(double time, std::uint64_t most_steps);
  void note_event();
  void show(double time);

  const Model& model_;
  std::vector<Body> balls_;
  Particles no_grains_;
  std::vector<std::string> warnings_;
  std::set<std::uint64_t> warned_of_jump_;
  Dynamics dynamics_;
  Trajectory trajectory_;
  Journal journal_;
  StatePoint now_;  // What recorders see; somewhere in the current stride.
  double balance_before_edit_ = 0;
};

}  // namespace trundle::precise
