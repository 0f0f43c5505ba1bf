#pragma once

#include <cstdint>
#include <limits>
#include <tuple>

#include "core/math/scalar.hpp"

namespace trundle {

/// Time in a leapfrog scheme. Between steps, positions and forces stand at `time`, and velocities `lag`
/// before it. A step kicks the velocities to half a step after `time`, and then moves the positions.
///
/// Each step is a whole number of ticks, and most often one.
class Clock {
 public:
  explicit Clock(double tick) { set_tick(tick); }

  [[nodiscard]] double time() const { return since_ + static_cast<double>(ticks_ - ticks_since_) / rate_; }
  /// True at the tick nearest to `time`, and after it. What never comes is asked about at every step, and
  /// costs no division.
  [[nodiscard]] bool has_reached(double time) const {
    return time < std::numeric_limits<double>::infinity() && this->time() + 0.5 * tick_ >= time;
  }
  [[nodiscard]] double tick() const { return tick_; }
  [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
  /// The length of the coming step.
  [[nodiscard]] TRUNDLE_PORTABLE double step() const { return step_; }
  /// Of steps.
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] TRUNDLE_PORTABLE double lag() const { return lag_; }
  /// The time since contacts were last looked at.
  [[nodiscard]] TRUNDLE_PORTABLE double elapsed() const { return 2 * lag_; }
  /// The length of the coming kick.
  [[nodiscard]] TRUNDLE_PORTABLE double kick() const { return lag_ + 0.5 * step_; }
  /// The share of the coming kick that lies before `time`.
  [[nodiscard]] double share() const { return lag_ / kick(); }

  void end_step() {
    ++count_;
    ticks_ += ticks_in_step_;
    lag_ = 0.5 * step_;
    if (ticks_ == ticks_at_stop_) count_from(stop_);
  }

  /// Call when the velocities have been brought up to `time`.
  void clear_lag() { lag_ = 0; }

  void set_ticks_in_step(std::uint64_t ticks) {
    ticks_in_step_ = ticks;
    step_ = static_cast<double>(ticks) * tick_;
  }

  /// The coming step is then one tick.
  void set_tick(double tick) {
    if (tick != tick_) {
      count_from(time());
      ticks_at_stop_ = 0;
      tick_ = tick;
      // Dividing by a whole rate makes 5,000 steps of 1e-5 s exactly 0.05 s.
      rate_ = 1 / tick;
      if (abs(rate_ - std::round(rate_)) <= 1e-15 * rate_) rate_ = std::round(rate_);
    }
    set_ticks_in_step(1);
  }

  /// Takes the longest even steps of at most `longest` that arrive exactly at `stop`.
  void aim_at(double stop, double longest) {
    const double left = stop - time(), steps = std::ceil(left / longest);
    set_tick(left / steps);
    stop_ = stop;
    ticks_at_stop_ = ticks_ + static_cast<std::uint64_t>(steps);
  }
  [[nodiscard]] bool is_aiming() const { return ticks_ < ticks_at_stop_; }

  /// For a solver that keeps velocities at the time of the positions, and arrives at any time.
  void show(double time, std::uint64_t steps) {
    count_from(time);
    count_ = steps;
  }

  /// Of its numbers, for checkpoints.
  auto stride() {
    return std::tie(tick_, step_, rate_, lag_, since_, count_, ticks_, ticks_since_, ticks_in_step_);
  }
  auto aim() { return std::tie(stop_, ticks_at_stop_); }

 private:
  void count_from(double time) {
    since_ = time;
    ticks_since_ = ticks_;
  }

  double tick_ = 0, step_ = 0, rate_ = 1, lag_ = 0, since_ = 0, stop_ = 0;
  std::uint64_t count_ = 0, ticks_ = 0, ticks_since_ = 0, ticks_in_step_ = 1, ticks_at_stop_ = 0;
};

}  // namespace trundle
