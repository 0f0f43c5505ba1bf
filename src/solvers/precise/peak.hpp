#pragma once

#include "core/math/scalar.hpp"

namespace trundle {
class Archive;
}

namespace trundle::precise {

/// The highest value of a smooth curve that is known at some times. Between them it follows a parabola.
class Peak {
 public:
  void add(double time, double value) {
    const double before = last_.time - earlier_.time, after = time - last_.time;
    const bool is_summit = known_ >= 2 && last_.value > earlier_.value && last_.value >= value;
    // Samples that nearly coincide say nothing of the slope. Two at one time stand for a jump.
    if (is_summit && min(before, after) > 0.01 * max(before, after)) {
      const double rise = (last_.value - earlier_.value) / before, fall = (value - last_.value) / after;
      const double bend = (fall - rise) / (before + after), slope = rise + bend * before;
      highest_ = max(highest_, last_.value - slope * slope / (4 * bend));
    }
    highest_ = max(highest_, value);
    earlier_ = last_;
    last_ = {time, value};
    known_ = known_ == 0 ? 1 : 2;
  }

  /// At least 0.
  [[nodiscard]] double highest() const { return highest_; }

  void serialise(Archive& archive);

 private:
  struct Sample {
    double time = 0, value = 0;
  };

  Sample earlier_, last_;
  int known_ = 0;
  double highest_ = 0;
};

}  // namespace trundle::precise
