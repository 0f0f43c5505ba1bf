#pragma once

#include <cstdint>

#include "math/scalar.hpp"

namespace trundle {

/// Time in a leapfrog scheme. Between steps, positions and forces stand at `time`, and velocities `lag`
/// before it. A step kicks the velocities to half a step after `time`, and then moves the positions.
class Clock {
 public:
  explicit Clock(double step) { set_step(step); }

  [[nodiscard]] double time() const { return since_ + static_cast<double>(count_ - count_since_) / rate_; }
  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double lag() const { return lag_; }
  /// The time since contacts were last looked at.
  [[nodiscard]] double elapsed() const { return 2 * lag_; }
  /// The length of the coming kick.
  [[nodiscard]] double kick() const { return lag_ + 0.5 * step_; }
  /// The share of the coming kick that lies before `time`.
  [[nodiscard]] double share() const { return lag_ / kick(); }

  void tick() {
    ++count_;
    lag_ = 0.5 * step_;
  }

  /// Call when the velocities have been brought up to `time`.
  void clear_lag() { lag_ = 0; }

  void set_step(double step) {
    if (step == step_) return;
    since_ = time();
    count_since_ = count_;
    step_ = step;
    // Dividing by a whole rate makes 5,000 steps of 1e-5 s exactly 0.05 s.
    rate_ = 1 / step;
    if (abs(rate_ - std::round(rate_)) <= 1e-15 * rate_) rate_ = std::round(rate_);
  }

 private:
  double step_ = 0, rate_ = 1, lag_ = 0, since_ = 0;
  std::uint64_t count_ = 0, count_since_ = 0;
};

}  // namespace trundle
