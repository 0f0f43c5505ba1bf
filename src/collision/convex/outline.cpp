#include "collision/convex/outline.hpp"

#include <algorithm>

#include "collision/convex/convex.hpp"

namespace trundle {
namespace {

double twice_area(const OutlineCorner& a, const OutlineCorner& b, const OutlineCorner& c) {
  return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

double distance(const OutlineCorner& a, const OutlineCorner& b) {
  return sqrt(square(a.x - b.x) + square(a.y - b.y));
}

}  // namespace

// Andrew's monotone chain (1979).
std::span<const OutlineCorner> outline_of(std::span<const Vec3> points, const Vec3& normal) {
  thread_local std::vector<OutlineCorner> sorted, hull;
  const Vec3 u = any_perpendicular(normal), v = cross(normal, u);
  sorted.clear();
  for (std::size_t i = 0; i < points.size(); ++i) sorted.push_back({dot(points[i], u), dot(points[i], v), i});
  if (sorted.size() < 3) return sorted;
  std::ranges::sort(sorted, {}, [](const OutlineCorner& corner) { return std::pair(corner.x, corner.y); });
  hull.clear();
  for (const bool back : {false, true}) {
    const std::size_t base = hull.size();
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const OutlineCorner& next = sorted[back ? sorted.size() - 1 - i : i];
      while (hull.size() >= base + 2 && twice_area(hull[hull.size() - 2], hull.back(), next) <= 0)
        hull.pop_back();
      hull.push_back(next);
    }
    hull.pop_back();
  }
  // A corner that all but lies between its neighbours comes from a seam.
  for (std::size_t i = 0; i < hull.size() && hull.size() > 2;) {
    const OutlineCorner &before = hull[(i + hull.size() - 1) % hull.size()],
                        &after = hull[(i + 1) % hull.size()];
    const double base = distance(before, after);
    const bool is_between = max(distance(before, hull[i]), distance(hull[i], after)) <= 1.0001 * base;
    if (is_between && twice_area(before, hull[i], after) <= 1e-4 * square(base)) {
      hull.erase(hull.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      ++i;
    }
  }
  return hull;
}

double mean_lever(std::span<const OutlineCorner> outline) {
  if (outline.size() < 3) return outline.size() == 2 ? 0.25 * distance(outline[0], outline[1]) : 0;
  OutlineCorner middle{};
  double area = 0;
  for (std::size_t i = 2; i < outline.size(); ++i) {
    const double part = 0.5 * twice_area(outline[0], outline[i - 1], outline[i]);
    area += part;
    middle.x += part * (outline[0].x + outline[i - 1].x + outline[i].x) / 3;
    middle.y += part * (outline[0].y + outline[i - 1].y + outline[i].y) / 3;
  }
  if (area <= 0) return 0;
  middle = {middle.x / area, middle.y / area};
  // So many corners stand for the rim of a cylinder's end.
  const double radius = distance(middle, outline[0]);
  const auto is_on_rim = [&](const OutlineCorner& corner) {
    return abs(distance(middle, corner) - radius) < 1e-3 * radius;
  };
  if (outline.size() >= Convex::kRimPoints && std::ranges::all_of(outline, is_on_rim)) return 2 * radius / 3;
  double sum = 0;
  OutlineCorner from = outline.back();
  for (const OutlineCorner& to : outline) {
    const double side = distance(from, to), near = distance(middle, from), far = distance(middle, to);
    const double height = twice_area(middle, from, to) / side;
    const double end = 0.5 * (side + (square(far) - square(near)) / side);  // From the foot of the height.
    if (near + far > side) {
      sum += height / 6 *
             (end * far - (end - side) * near +
              square(height) * std::log((near + far + side) / (near + far - side)));
    }
    from = to;
  }
  return sum / area;
}

}  // namespace trundle
