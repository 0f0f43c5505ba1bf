#pragma once

#include "core/math/scalar.hpp"

namespace trundle::precise {

/// The highest value of a smooth curve that is known at some times. Between them it follows a parabola.
struct Peak {
  void add(double time, double value) {
    const double before = last.time - earlier.time, after = time - last.time;
    const bool is_summit = known >= 2 && last.value > earlier.value && last.value >= value;
    // Samples that nearly coincide say nothing of the slope. Two at one time stand for a jump.
    if (is_summit && min(before, after) > 0.01 * max(before, after)) {
      const double rise = (last.value - earlier.value) / before, fall = (value - last.value) / after;
      const double bend = (fall - rise) / (before + after), slope = rise + bend * before;
      top = max(top, last.value - slope * slope / (4 * bend));
    }
    top = max(top, value);
    earlier = last;
    last = {time, value};
    known = known == 0 ? 1 : 2;
  }

  /// At least 0.
  [[nodiscard]] double highest() const { return top; }

  struct Sample {
    double time = 0, value = 0;
  };

  Sample earlier, last;
  int known = 0;
  double top = 0;
};

}  // namespace trundle::precise
