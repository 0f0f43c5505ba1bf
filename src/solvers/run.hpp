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

  /// As a Solver's. A time within a step is shown by cutting that step short in a copy of the State. The run
  /// goes on from the whole step, so that looking changes no bit, unless the copy is changed.
  bool advance(double time, std::uint64_t most_steps);
  [[nodiscard]] bool at_rest() const;
  /// It runs until rest, and has come to it.
  [[nodiscard]] bool has_ended_at_rest() const;
  /// The most by which `advance` may miss a time.
  [[nodiscard]] double slack() const;
  /// Where steps are cut, the length of an uncut tick, and else 0.
  [[nodiscard]] double uncut_tick() const {
    return solver_->cuts_steps() ? (uncut_ ? *uncut_ : state_).clock.tick() : 0;
  }
  [[nodiscard]] bool has_reached(double time) const { return time_of(*this) + slack() >= time; }

  /// Between these two calls nothing else may be called but `new_id`, and the model's forces may change.
  Editable begin_edit();
  void end_edit(const StepPlan& plan);
  /// From now on, the surface holds each of the three that is given.
  void steer(std::uint32_t surface, const std::optional<Vec3>& velocity, const std::optional<Vec3>& spin,
             const std::optional<Vec3>& belt);
  /// Lets `give` add to the State's orders. They take effect at the time shown, once the run goes on from it.
  void order(const std::function<void(State&)>& give);
  /// For a body or a spring.
  std::uint64_t new_id() { return ++state_.last_id; }

  /// The impacts that have ended since the last call.
  std::vector<Impact> take_impacts() { return std::exchange((uncut_ ? *uncut_ : state_).impacts, {}); }

  /// A copy of the State that holds the particles, wherever the backend keeps them.
  [[nodiscard]] State snapshot() const;
  void restore(const State& snapshot);

  /// For checkpoints: hands the State and the backend to `access`. If that `replaces` what they hold, the run
  /// goes on from there.
  void serialise(bool replaces, const std::function<void(State&, ParticleBackend&)>& access);

 private:
  void make_backend(const Hardware& hardware);
  Solver& renew_solver();
  /// Goes on from a State that has been replaced.
  void resume();
  void show(double time);
  void return_to_uncut();
  void keep_cut();
  void take_up_orders();

  const Model& model_;
  Workers workers_;
  State state_;
  std::optional<State> uncut_;  // Where the run really stands, while `state_` shows a cut step.
  std::unique_ptr<ParticleBackend> particles_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace trundle
