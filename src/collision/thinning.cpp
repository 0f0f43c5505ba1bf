#include "collision/thinning.hpp"

#include <algorithm>

namespace trundle {
namespace {

// Calls `keep(point)` for those that stand for all of a group, some more than once.
template <class Keep>
void choose_among(std::span<const NearPoint> group, double size, const Keep& keep) {
  const NearPoint& deepest = *std::ranges::min_element(group, {}, &NearPoint::gap);
  const double level = max(deepest.gap, 0.0) + 1e-4 * size;
  const Vec3 u = any_perpendicular(deepest.normal), v = cross(deepest.normal, u);
  double least_kept = kInfinity;
  for (std::size_t k = 0; k < Convex::kRimPoints; ++k) {
    const double angle =
        0.01 + 2 * kPi * k / Convex::kRimPoints;  // Off the axes, along which edges often lie.
    const Vec3 outward = std::cos(angle) * u + std::sin(angle) * v;
    const NearPoint *outermost = &deepest, *next = nullptr;
    for (const NearPoint& point : group) {
      if (point.gap <= level && dot(point.point - outermost->point, outward) > 0) outermost = &point;
    }
    double flattest = 0;
    for (const NearPoint& point : group) {
      const double run = dot(point.point - outermost->point, outward), rise = point.gap - deepest.gap;
      if (point.gap <= level || run <= flattest * rise) continue;
      flattest = run / rise;
      next = &point;
    }
    keep(*outermost);
    least_kept = min(least_kept, outermost->gap);
    if (next != nullptr) keep(*next);
  }
  if (deepest.gap < least_kept - 1e-6 * size) keep(deepest);
}

}  // namespace

void thin_out_points(NearPoints& points, std::size_t first, std::span<const StandingFace> faces,
                     double size) {
  constexpr std::size_t kFewPoints = 16;
  constexpr double kOneWay = 0.999;
  if (points.size() < first + 2) return;
  thread_local NearPoints all;
  all.assign(points.begin() + static_cast<std::ptrdiff_t>(first), points.end());
  points.resize(first);
  for (auto begin = all.begin(); begin != all.end();) {
    const NearPoint leader = *begin;
    const auto end = std::partition(begin + 1, all.end(), [&](const NearPoint& point) {
      return dot(point.normal, leader.normal) > kOneWay &&
             faces[point.face].is_of_same_shape(faces[leader.face]);
    });
    const std::span<const NearPoint> group(begin, end);
    const std::size_t first_kept = points.size();
    const auto keep = [&](const NearPoint& point) {
      const auto is_here = [&](const NearPoint& old) {
        return length_squared(old.point - point.point) <= square(1e-5 * size) &&
               dot(old.normal, point.normal) > kSameWay;
      };
      if (std::ranges::none_of(std::span(points).subspan(first_kept), is_here)) points.push_back(point);
    };
    if (group.size() > kFewPoints) {
      choose_among(group, size, keep);
    } else {
      std::ranges::for_each(group, keep);
    }
    begin = end;
  }
}

}  // namespace trundle
