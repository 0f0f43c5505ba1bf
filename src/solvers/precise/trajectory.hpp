#pragma once

#include "solvers/precise/dynamics.hpp"

namespace trundle::precise {

/// Walks along the solution in strides, at least two to a step, and ends a stride at the first event in it.
/// Neither steps nor strides depend on the times at which anyone looks.
class Trajectory {
 public:
  Trajectory(Dynamics& dynamics, double tolerance);

  void restart(StatePoint point);

  /// Where the current stride begins.
  [[nodiscard]] const StatePoint& behind() const { return behind_; }
  /// True if `ahead` would begin a new step.
  [[nodiscard]] bool needs_step() const { return !knows_ahead_ && behind_at_ == integrator_.end(); }
  /// Where the current stride ends. Throws RunError if the equations cannot be followed.
  const StatePoint& ahead();
  /// Begins the next stride. True if that took an event, which makes `behind` differ from the last `ahead`.
  bool pass();

  /// `time` is in the current stride.
  void look(double time, StatePoint& point);

  [[nodiscard]] std::uint64_t steps() const { return steps_; }

  void serialise(Archive& archive);

 private:
  void look_at(double at, StatePoint& point);
  void take_step();
  void choose_stride();
  void stop_at_graze(const Pairing& pairing);
  void stop_at_event();

  Dynamics& dynamics_;
  Integrator integrator_;
  // The integrator counts time from the last event, which keeps the digits for a brief impact late in a run.
  double origin_ = 0, behind_at_ = 0, ahead_at_ = 0;
  double stride_ = kInfinity;
  StatePoint behind_, ahead_, trial_;
  Numbers state_;
  std::vector<Pairing> near_;
  bool knows_ahead_ = false, ends_in_event_ = false;
  std::uint64_t steps_ = 0;
};

}  // namespace trundle::precise
