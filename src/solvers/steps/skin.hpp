#pragma once

#include <algorithm>

#include "scene/model.hpp"

namespace trundle {

/// Neighbour lists hold all pairs whose gap is under a skin, and serve until some gap may have closed by that
/// much. The skin follows from the spheres' speeds and never from the clock, so that a run repeats.
class Skin {
 public:
  void set_scale(std::span<const Ball> balls, const Grains& grains) {
    double sum = 0, count = 0;
    const auto add = [&](double radius) {
      sum += 2 * radius;
      count += radius > 0 ? 1 : 0;
    };
    for (std::size_t i = 0; i < grains.size(); ++i) add(grains.radius(i));
    least_share_ = count > 0 ? 0.08 : kMostShare;
    if (count == 0) std::ranges::for_each(balls, add, &Ball::radius);
    diameter_ = count > 0 ? sum / count : 0;
  }

  /// Counts a step in which no gap has closed by more than `closing`. True if the lists must be made again.
  bool is_used_up_by(double closing) {
    closing_ = closing;
    used_ += closing;
    return diameter_ > 0 && used_ >= width_;
  }

  /// The skin for new lists. Making them costs in proportion to closing / skin a step, and testing their
  /// pairs in proportion to the skin, so the best is near the geometric mean of `closing` and the diameter.
  double renew() {
    used_ = 0;
    width_ =
        std::clamp(kBalance * sqrt(closing_ * diameter_), least_share_ * diameter_, kMostShare * diameter_);
    return width_;
  }

 private:
  static constexpr double kBalance = 2.6;
  static constexpr double kMostShare = 0.6;

  double diameter_ = 0, least_share_ = 0;
  double width_ = 0, used_ = 0, closing_ = 0;
};

}  // namespace trundle
