#pragma once

#include "solvers/precise/dynamics.hpp"

namespace trundle::precise {

/// Walks along the solution in strides, at least two to a step, and ends a stride at the first event in it.
/// Neither steps nor strides depend on the times at which anyone looks.
class Trajectory {
 public:
  Trajectory(Dynamics& dynamics, double tolerance, Solution& solution);

  void restart(StatePoint point);
  void resume() { integrator_.resume(); }

  /// Where the current stride begins.
  [[nodiscard]] const StatePoint& behind() const { return stride_.behind; }
  /// True if `ahead` would begin a new step.
  [[nodiscard]] bool needs_step() const {
    return !stride_.knows_ahead && stride_.behind_at == integrator_.end();
  }
  /// Where the current stride ends. Throws RunError if the equations cannot be followed.
  const StatePoint& ahead();
  /// Begins the next stride. True if that took an event, which makes `behind` differ from the last `ahead`.
  bool pass();

  /// `time` is in the current stride.
  void look(double time, StatePoint& point);

  [[nodiscard]] std::uint64_t steps() const { return stride_.steps; }

 private:
  void look_at(double at, StatePoint& point);
  void take_step();
  void choose_stride();
  void stop_at_graze(const Pairing& pairing);
  void stop_at_event();

  Dynamics& dynamics_;
  Integrator integrator_;
  Stride& stride_;
  StatePoint trial_;
  Numbers state_;
};

}  // namespace trundle::precise
