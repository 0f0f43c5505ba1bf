#include "systems/probes/free_surface.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "collision/bounds.hpp"
#include "core/math/matrix3.hpp"

namespace trundle {
namespace {

// All lengths below are in mean diameters, and z is up.
constexpr double kColumnWidth = 1.5, kWidestGap = 1;
constexpr std::size_t kFewestColumns = 6;

// The highest point of the bed in one column, and the grains under it.
struct Summit {
  Vec3 point;
  double grains, bottom = 0;

  [[nodiscard]] double density() const { return grains / (point.z - bottom); }
};

// The bed is the longest run of grains without a gap, which leaves out those in flight.
Summit summit_of(std::span<const Quad<double>> rising) {
  Summit best{{}, 0}, run{{0, 0, -kInfinity}, 0};
  for (const auto& [centre, radius] : rising) {
    if (centre.z - radius > run.point.z + kWidestGap) run = {run.point, 0, centre.z - radius};
    ++run.grains;
    if (centre.z + radius > run.point.z) run.point = {centre.x, centre.y, centre.z + radius};
    if (run.grains > best.grains) best = run;
  }
  return best;
}

// By ascending height.
std::vector<Summit> summits_of(std::span<const Quad<double>> spheres, const Vec3& up) {
  double radii = 0, squares = 0;
  for (const Quad<double>& sphere : spheres) {
    radii += sphere.w;
    squares += square(sphere.w);
  }
  const double scale = 0.5 * radii / squares;
  const Vec3 across = normalized(tangential(abs(up.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, up));
  const Matrix3 frame = scale * Matrix3{across, cross(up, across), up};
  // The place of a column and then a height to an eighth, in 21 bits each, so that one sort does all.
  const auto bits = [](double value) {
    return static_cast<std::uint64_t>(std::clamp(value + 0x1p20, 0.0, 0x1p21 - 1));
  };
  const auto column_of = [](std::uint64_t key) { return key >> 21; };
  Vec3 origin = frame * spheres[0].xyz;
  for (std::size_t axis = 0; axis < 3; ++axis)
    origin[axis] = kColumnWidth * std::round(origin[axis] / kColumnWidth);
  struct Entry {
    std::uint64_t key, sphere;
  };
  std::vector<Entry> order(spheres.size());
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    const Vec3 p = frame * spheres[i].xyz - origin;
    order[i] = {bits(p.x / kColumnWidth) << 42 | bits(p.y / kColumnWidth) << 21 | bits(8 * p.z), i};
  }
  std::sort(order.begin(), order.end(), [](const Entry& a, const Entry& b) { return a.key < b.key; });
  std::vector<Summit> summits;
  std::vector<Quad<double>> column;
  for (std::size_t k = 0; k < order.size(); ++k) {
    const Quad<double>& sphere = spheres[order[k].sphere];
    column.push_back({frame * sphere.xyz, scale * sphere.w});
    if (k + 1 < order.size() && column_of(order[k + 1].key) == column_of(order[k].key)) continue;
    summits.push_back(summit_of(column));
    column.clear();
  }
  // One or two grains alone are strays.
  const double least = min(3.0, std::ranges::max(summits, {}, &Summit::grains).grains);
  std::erase_if(summits, [&](const Summit& summit) { return summit.grains < least; });
  // A column that a wall cuts to a sliver has gaps by chance.
  const auto middle = summits.begin() + summits.size() / 2;
  std::ranges::nth_element(summits, middle, {}, &Summit::density);
  std::erase_if(summits,
                [thin = 0.5 * middle->density()](const Summit& summit) { return summit.density() < thin; });
  std::ranges::stable_sort(summits, {}, [](const Summit& summit) { return summit.point.z; });
  return summits;
}

// The heights between the toe and the rounded top.
struct Flank {
  double low = -kInfinity, high = kInfinity;

  [[nodiscard]] double weight_at(double height) const {
    return std::clamp(min(height - low, high - height) + 0.5, 0.0, 1.0);
  }
};

Flank flank_of(std::span<const Summit> summits) {
  constexpr double kLeastRelief = 2.5;
  double grains = 0;
  for (const Summit& summit : summits) grains += summit.grains;
  const auto height_over = [&](double share) {
    std::size_t k = 0;
    for (double left = share * grains; k + 1 < summits.size() && left > summits[k].grains; ++k)
      left -= summits[k].grains;
    return summits[k].point.z;
  };
  const double low = height_over(0.02), high = height_over(0.98), relief = high - low;
  const Flank flank{low + max(0.1 * relief, 0.75), high - 0.1 * relief};
  const auto columns = std::ranges::count_if(
      summits, [&](const Summit& summit) { return flank.weight_at(summit.point.z) > 0.5; });
  // A bed that is mostly above its flank is level, and merely lower under an overhang.
  const bool is_level = relief < kLeastRelief || height_over(0.4) > flank.high - 0.5;
  return is_level || columns < static_cast<long>(kFewestColumns) ? Flank{} : flank;
}

// Where some summits lie, seen from above.
struct Spread {
  Vec3 middle{}, long_axis{};
  double along = 0, across = 0;  // Variances.
};

Spread spread_of(std::span<const Summit> summits) {
  Spread spread;
  const auto count = static_cast<double>(summits.size());
  for (const Summit& summit : summits) spread.middle += Vec3{summit.point.x, summit.point.y, 0} / count;
  double xx = 0, xy = 0, yy = 0;
  for (const Summit& summit : summits) {
    const Vec3 offset = summit.point - spread.middle;
    xx += offset.x * offset.x / count;
    xy += offset.x * offset.y / count;
    yy += offset.y * offset.y / count;
  }
  const double angle = 0.5 * std::atan2(2 * xy, xx - yy), difference = std::hypot(2 * xy, xx - yy);
  return {spread.middle,
          {std::cos(angle), std::sin(angle), 0},
          0.5 * (xx + yy + difference),
          0.5 * (xx + yy - difference)};
}

// As they are seen from the side, with `axis` as x.
std::vector<Summit> side_view(std::span<const Summit> summits, const Vec3& axis) {
  std::vector<Summit> seen(summits.begin(), summits.end());
  for (Summit& summit : seen) summit.point = {dot(summit.point, axis), 0, summit.point.z};
  return seen;
}

struct SurfaceFit {
  double gradient = 0;
  double misfit = kInfinity;  // From 0 to 1. It is about the mean square of the misses while those are small.
};

// A plane or, from a guess of its apex, a cone. The height is linear in x and y, or in the distance from the
// apex and in the step that moves the apex. Columns are first chosen by their own heights, and later by the
// fitted ones, since the rough edge of such a choice would flatten the slope.
SurfaceFit fit_surface(std::span<const Summit> summits, const Flank& flank, std::optional<Vec3> apex) {
  constexpr int kRounds = 7, kRoundsByOwnHeight = 3;
  constexpr double kLongestStep = 4;
  std::vector<double> weights(summits.size());
  std::vector<Vec3> terms(summits.size());
  for (std::size_t k = 0; k < summits.size(); ++k) weights[k] = flank.weight_at(summits[k].point.z);
  SurfaceFit fit;
  for (int round = apex ? 0 : kRoundsByOwnHeight; round < kRounds; ++round) {
    double total = 0, mean_height = 0;
    Vec3 mean{}, moments{};
    Matrix3 squares;
    for (std::size_t k = 0; k < summits.size(); ++k) {
      const Vec3& point = summits[k].point;
      const Vec3 origin = apex.value_or(summits[0].point), offset{point.x - origin.x, point.y - origin.y, 0};
      const double distance = apex ? length(offset) : 0,
                   turn = round + 1 < kRounds ? 1 / (distance + 1e-9) : 0;
      terms[k] = apex ? Vec3{turn * offset.x, turn * offset.y, distance} : offset;
      total += weights[k];
      mean_height += weights[k] * point.z;
      mean += weights[k] * terms[k];
      moments += (weights[k] * point.z) * terms[k];
      squares = squares + outer(weights[k] * terms[k], terms[k]);
    }
    if (total < 1) break;
    mean = mean / total;
    const Vec3 gain = inverse(squares - outer(total * mean, mean) + diagonal(1e-4 * total)) *
                      (moments - mean_height * mean);
    double misses = 0, on_flank = 0;
    for (std::size_t k = 0; k < summits.size(); ++k) {
      const double own = summits[k].point.z, fitted = mean_height / total + dot(gain, terms[k] - mean);
      const double trust = 1 / (1 + square(own - fitted));
      misses += flank.weight_at(own) * (1 - trust);
      on_flank += flank.weight_at(own);
      weights[k] = trust * flank.weight_at(round < kRoundsByOwnHeight ? own : fitted);
    }
    fit = {length(gain), misses / on_flank};
    if (!apex || gain.z == 0) continue;
    const Vec3 step{-gain.x / gain.z, -gain.y / gain.z, 0};
    *apex += min(1.0, kLongestStep / length(step)) * step;
    if (round + 1 < kRounds) fit.gradient = abs(gain.z);
  }
  return fit;
}

// A heap or a crater, round or drawn out.
SurfaceFit fit_peak(std::span<const Summit> summits, const Flank& flank) {
  const std::size_t some = std::max<std::size_t>(2, summits.size() / 8);
  const bool is_side_view =
      std::ranges::all_of(summits, [](const Summit& each) { return each.point.y == 0; });
  SurfaceFit best;
  const auto consider = [&](const SurfaceFit& fit) {
    if (fit.misfit < best.misfit) best = fit;
  };
  for (const Spread& tip : {spread_of(summits.last(some)), spread_of(summits.first(some))}) {
    consider(fit_surface(summits, flank, tip.middle));
    if (is_side_view) continue;
    for (const Vec3& axis : {tip.long_axis, cross({0, 0, 1}, tip.long_axis)})
      consider(fit_surface(side_view(summits, axis), flank, Vec3{dot(tip.middle, axis), 0, 0}));
  }
  return best;
}

}  // namespace

double slope_of_free_surface(std::span<const Quad<double>> spheres, const Vec3& up) {
  // Grains leave a flat bed about so rough.
  constexpr double kRoughness = 0.08, kThinSlice = 2.25, kClearlyBetter = 0.7;
  if (spheres.empty()) return 0;
  std::vector<Summit> summits = summits_of(spheres, up);
  if (summits.size() < 3) return 0;
  // Across a thin slice there is nothing to see but roughness.
  if (const Spread spread = spread_of(summits); spread.across < min(kThinSlice, 0.25 * spread.along))
    summits = side_view(summits, spread.long_axis);
  const Flank flank = flank_of(summits);
  SurfaceFit fit = fit_surface(summits, flank, std::nullopt);
  if (fit.misfit > kRoughness && summits.size() >= 2 * kFewestColumns) {
    if (const SurfaceFit peak = fit_peak(summits, flank); peak.misfit < kClearlyBetter * fit.misfit)
      fit = peak;
  }
  return std::atan(fit.gradient);
}

}  // namespace trundle
