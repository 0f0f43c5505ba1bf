#pragma once

#include "collision/bounds.hpp"

namespace trundle {

/// The time in which something is there, or at work.
struct TimeWindow {
  double from = 0, until = kInfinity;

  [[nodiscard]] bool holds(double time) const { return from <= time && time < until; }
  [[nodiscard]] bool is_always() const { return from == 0 && until == kInfinity; }
  /// The first of its two ends after `time`.
  [[nodiscard]] double next_change(double time) const {
    return time < from ? from : time < until ? until : kInfinity;
  }
};

}  // namespace trundle
