#pragma once

#include "solvers/solver.hpp"
#include "solvers/steps/body_pairs.hpp"
#include "solvers/steps/lengthening.hpp"
#include "solvers/steps/rigid_bodies.hpp"
#include "systems/forces/force_stage.hpp"
#include "systems/walkers/walkers.hpp"
#include "systems/watchdog.hpp"

namespace trundle {

/// The solver that takes steps: leapfrog, with lists of neighbours.
class Stepper final : public Solver {
 public:
  Stepper(const Model& model, State& state, ParticleBackend& particles, const Workers& workers);

  void begin() override;
  void resume() override;
  bool advance(double time, std::uint64_t most_steps) override;
  [[nodiscard]] bool cuts_steps() const override;
  void cut_step(double time) override;
  [[nodiscard]] bool at_rest() const override;
  void begin_edit() override;
  void end_edit() override;

 private:
  /// Steps that are counted out keep one length, and the others are `paced`.
  void take_step(bool paced);
  /// Sets the length of the coming tick.
  void pace_step(const Speeds& speeds, double closing_speed);
  /// The same for the first step after a change, or after steps that were counted out.
  void pace_first_step();
  Speeds move();
  /// Lets particles leave and enter, if that is due. Returns true if any have, and the lists must be made.
  bool exchange_particles(bool lists_are_made, Speeds& speeds);
  /// Removes the bodies that have left, and lets surfaces appear or vanish.
  void change_scene();
  void rebuild_neighbours();
  /// Returns the highest kn/m*.
  double add_contact_forces();
  void solve_velocities();

  void restart(std::uint64_t ticks);
  /// Goes on after `begin_edit`, with a step of so many ticks.
  void take_up_changes(std::uint64_t ticks = 1);
  void take_sizes();
  void watch_grains_rest(const Speeds& speeds);
  [[nodiscard]] bool is_still() const;
  [[nodiscard]] bool bodies_are_rigid() const { return state_.stepping.plan.rigid_step > 0; }
  [[nodiscard]] StepContext context() const { return {model_, state_.surfaces, state_.clock}; }
  [[nodiscard]] RunView view() const { return {model_, state_, particles_}; }

  const Model& model_;
  State& state_;
  ParticleBackend& particles_;
  const Workers& workers_;
  BodyPairs body_pairs_;
  RigidBodies rigid_bodies_;
  Lengthening lengthening_;
  ForceStage forces_;
  Walkers walkers_;
  Watchdog watchdog_;
  std::vector<std::uint32_t> leaving_bodies_;  // In this step.
};

}  // namespace trundle
