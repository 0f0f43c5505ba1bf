#pragma once

#include <algorithm>

#include "solvers/steps/grain_engine.hpp"

namespace trundle {

/// Neighbour lists hold all pairs whose gap is under a skin, and serve until some gap may have closed by that
/// much. The skin follows from the spheres' speeds and never from the clock, so that a run repeats.
class Skin {
 public:
  void set_scale(std::span<const Body> balls, const GrainSurvey& grains) {
    double sum = grains.diameters, count = static_cast<double>(grains.touching);
    least_share_ = count > 0 ? 0.08 : kMostShare;
    for (std::size_t i = 0; i < balls.size() && grains.touching == 0; ++i) {
      sum += 2 * balls[i].radius;
      count += balls[i].radius > 0 ? 1 : 0;
    }
    diameter_ = count > 0 ? sum / count : 0;
  }

  /// Counts a step in which no gap has closed by more than `closing`. True if the lists must be made again,
  /// or would not show all that is within `foresight`.
  bool is_used_up_by(double closing, double foresight) {
    closing_ = closing;
    used_ += closing;
    return diameter_ > 0 && used_ + foresight >= width_;
  }

  /// The next step then makes the lists again.
  void use_up() { used_ = kInfinity; }

  /// The skin for new lists. Making them costs in proportion to closing / skin a step, and testing their
  /// pairs in proportion to the skin, so the best is near the geometric mean of `closing` and the diameter.
  double renew() {
    used_ = 0;
    width_ =
        std::clamp(kBalance * sqrt(closing_ * diameter_), least_share_ * diameter_, kMostShare * diameter_);
    return width_;
  }

  void serialise(Archive& archive);

 private:
  static constexpr double kBalance = 2.6;
  static constexpr double kMostShare = 0.6;

  double diameter_ = 0, least_share_ = 0;
  double width_ = 0, used_ = 0, closing_ = 0;
};

}  // namespace trundle
