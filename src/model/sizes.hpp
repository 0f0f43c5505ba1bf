#pragma once

#include <vector>

namespace trundle {

/// How the radii of grains are distributed.
class Sizes {
 public:
  /// One point of a cumulative curve. The shares may be on any scale.
  struct Passing {
    double radius, share;
  };
  enum class By { kNumber, kMass };

  /// Every radius between the two is as likely as any other.
  Sizes(double least, double most);
  /// The curve ascends, and is straight between its points when the size is plotted by its logarithm. What
  /// lies outside `least` to `most` is left out, and something must remain.
  Sizes(const std::vector<Passing>& curve, By by, double least, double most);

  [[nodiscard]] bool empty() const { return bins_.empty(); }
  [[nodiscard]] double least() const { return bins_.front().low; }
  [[nodiscard]] double most() const { return bins_.back().high; }
  [[nodiscard]] double mean_volume() const;
  /// The radius that this share of the grains, by number, is below.
  [[nodiscard]] double quantile(double share) const;

 private:
  // Within a bin, the count of grains below a radius grows as that radius to the power `power_`, or for 0 as
  // its logarithm.
  struct Bin {
    double low, high;
    double below, count;  // In the bins before it, and in itself.
  };

  std::vector<Bin> bins_;
  double power_ = 1;
};

/// The points of a log-normal curve from `least` to `most`.
std::vector<Sizes::Passing> log_normal_curve(double median, double geometric_deviation, double least,
                                             double most);

}  // namespace trundle
