#include "model/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace trundle {
namespace {

// The integral of x^(power - 1) from 1 to `ratio`.
double power_integral(double power, double ratio) {
  return power == 0 ? std::log(ratio) : std::expm1(power * std::log(ratio)) / power;
}

}  // namespace

Sizes::Sizes(double least, double most) : bins_{{least, most, 0, 1}} {}

Sizes::Sizes(const std::vector<Passing>& curve, By by, double least, double most)
    : power_(by == By::kMass ? -3 : 0) {
  double below = 0;
  for (std::size_t k = 1; k < curve.size(); ++k) {
    const Passing &from = curve[k - 1], &to = curve[k];
    const double low = std::max(from.radius, least), high = std::min(to.radius, most);
    if (low >= high || to.share <= from.share) continue;
    const double slope = (to.share - from.share) / std::log(to.radius / from.radius);
    const double count = slope * std::pow(low, power_) * power_integral(power_, high / low);
    bins_.push_back({low, high, below, count});
    below += count;
  }
  for (Bin& bin : bins_) bin = {bin.low, bin.high, bin.below / below, bin.count / below};
}

double Sizes::mean_volume() const {
  double cubes = 0;
  for (const auto& [low, high, below, count] : bins_) {
    const double spread =
        high > low ? power_integral(power_ + 3, high / low) / power_integral(power_, high / low) : 1;
    cubes += count * low * low * low * spread;
  }
  return 4.0 / 3 * std::numbers::pi * cubes;
}

double Sizes::quantile(double share) const {
  const Bin& bin = *(std::ranges::upper_bound(bins_.begin() + 1, bins_.end(), share, {}, &Bin::below) - 1);
  const double part =
      std::min((share - bin.below) / bin.count, 1.0) * power_integral(power_, bin.high / bin.low);
  const double ratio = std::exp(power_ == 0 ? part : std::log1p(power_ * part) / power_);
  return std::clamp(bin.low * ratio, bin.low, bin.high);
}

std::vector<Sizes::Passing> log_normal_curve(double median, double geometric_deviation, double least,
                                             double most) {
  constexpr int kBins = 256;
  std::vector<Sizes::Passing> curve;
  for (int k = 0; k <= kBins; ++k) {
    const double radius = least * std::pow(most / least, static_cast<double>(k) / kBins);
    const double deviations = std::log(radius / median) / std::log(geometric_deviation);
    curve.push_back({radius, 0.5 * std::erfc(-deviations / std::numbers::sqrt2)});
  }
  return curve;
}

}  // namespace trundle
