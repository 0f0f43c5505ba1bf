#include "systems/probes/mixing.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "collision/bounds.hpp"

namespace trundle {
namespace {

// Halving the points again and again gives samples of one size, however the bed is shaped or packed.
constexpr std::size_t kLargestSample = 40;

// The number of the points times the variance that they would have if they lay apart.
double impurity_of(std::span<const MaterialPoint> points, std::vector<double>& counts) {
  double squares = 0;
  for (const MaterialPoint& point : points) ++counts[point.material];
  for (const MaterialPoint& point : points) squares += square(std::exchange(counts[point.material], 0));
  const auto size = static_cast<double>(points.size());
  return size - squares / size;
}

struct Samples {
  std::vector<double> counts;  // By material; all 0 between uses.
  double number = 0, impurity = 0;

  void take(std::span<MaterialPoint> points) {
    if (points.size() <= kLargestSample) {
      ++number;
      impurity += impurity_of(points, counts);
      return;
    }
    Bounds bounds;
    for (const MaterialPoint& point : points) bounds.include(point.position);
    const Vec3 size = bounds.size();
    const std::size_t axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = points.size() / 2;
    // Ties, as in a lattice, must not be broken by the order in which the grains are kept.
    std::ranges::nth_element(points, points.begin() + half, [axis](const auto& a, const auto& b) {
      const Vec3 &p = a.position, &q = b.position;
      return p[axis] != q[axis] ? p[axis] < q[axis] : std::tie(p.x, p.y, p.z) < std::tie(q.x, q.y, q.z);
    });
    take(points.first(half));
    take(points.subspan(half));
  }
};

}  // namespace

// N (s0^2 - s^2) is the sum of the samples' impurities, and sr^2 = s0^2 (samples - 1) / (N - 1).
double lacey_index(std::span<MaterialPoint> points) {
  if (points.size() <= kLargestSample) return 0;
  const auto [least, most] = std::ranges::minmax_element(points, {}, &MaterialPoint::material);
  if (least->material == most->material) return 0;
  Samples samples{std::vector<double>(most->material + 1)};
  const double whole = impurity_of(points, samples.counts), size = static_cast<double>(points.size());
  samples.take(points);
  return samples.impurity / whole * (size - 1) / (size - samples.number);
}

}  // namespace trundle
