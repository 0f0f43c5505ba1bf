#pragma once

#include "solvers/solver.hpp"
#include "state/start.hpp"
#include "systems/reports.hpp"

namespace trundle {

/// What a run uses.
struct Hardware {
  unsigned threads = 0;  ///< 0 for every core.
  /// For a backend that takes the particles out of the State. If it is empty, they stay there.
  std::function<std::unique_ptr<ParticleBackend>(const Model&, State&, const Workers&)> make_backend;
};

/// What a program may change between steps.
struct Editable {
  std::vector<Body>& bodies;  ///< In the order of their ids. Bodies may be added and removed.
  Particles& grains;
};

/// A State, with the solver and the backend that move it. The model must outlive it.
class Run {
 public:
  Run(const Model& model, Start start, const Hardware& hardware);
  Run(const Model& model, const State& snapshot, const Hardware& hardware);
  /// It finds no forces for the start, since `read` replaces that through `serialise`.
  Run(const Model& model, Start start, const Hardware& hardware, const std::function<void(Run&)>& read);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const State& state() const { return state_; }
  operator RunView() const { return {model_, state_, *particles_}; }  // NOLINT(google-explicit-constructor)

  /// As a Solver's.
  bool advance(double time, std::uint64_t most_steps) { return solver_->advance(time, most_steps); }
  [[nodiscard]] bool at_rest() const { return solver_->at_rest(); }
  /// True at the step nearest to `time`, and after it.
  [[nodiscard]] bool has_reached(double time) const {
    return time_of(*this) + 0.5 * state_.clock.tick() >= time;
  }

  /// Between these two calls nothing else may be called but `new_id`, and the model's forces may change.
  Editable begin_edit();
  void end_edit(const StepPlan& plan);
  /// For a body or a spring.
  std::uint64_t new_id() { return ++state_.last_id; }

  /// The impacts that have ended since the last call.
  std::vector<Impact> take_impacts() { return std::exchange(state_.impacts, {}); }

  /// A copy of the State that holds the particles, wherever the backend keeps them.
  [[nodiscard]] State snapshot() const;
  void restore(const State& snapshot);

  /// For checkpoints: hands the State and the backend to `access`. If that `replaces` what they hold, the run
  /// goes on from there.
  void serialise(bool replaces, const std::function<void(State&, ParticleBackend&)>& access);

 private:
  void make_backend(const Hardware& hardware);
  Solver& renew_solver();

  const Model& model_;
  Workers workers_;
  State state_;
  std::unique_ptr<ParticleBackend> particles_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace trundle
