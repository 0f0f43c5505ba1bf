#pragma once

#include <array>

#include "collision/nearest.hpp"
#include "collision/relief.hpp"

namespace trundle {

/// The distances to a Terrain, wherever its relief is kept. `relief_at(x, y)` gives a Relief.
template <class ReliefAt>
struct TerrainView {
  ReliefAt relief_at;
  Extent extent;
  double steepest_slope;

  [[nodiscard]] TRUNDLE_PORTABLE Nearest nearest(const Vec3& point) const {
    const auto outside = [&](const Vec3& nearest) {
      return Nearest{nearest, normalized(point - nearest), length(point - nearest)};
    };
    const Foot below = foot_at(point);
    const bool is_above = point.z > below.point.z;
    if (!is_above && !extent.covers(point)) return outside({below.point.x, below.point.y, point.z});
    const Foot foot = nearest_foot(below, point);
    const Vec3& at = foot.point;
    if (is_above && extent.borders(at)) return outside(at);
    const Vec3 normal = foot.relief.normal();
    return {at, normal, dot(point - at, normal)};
  }

  [[nodiscard]] TRUNDLE_PORTABLE double least_distance(const Vec3& point) const {
    const Vec3 below = foot_at(point).point;
    // Between the survey's samples the ground may be a little steeper.
    const double slope = 1.5 * steepest_slope, above = point.z - below.z;
    if (above < 0 && extent.covers(point)) return above;
    return length(Vec3{point.x - below.x, point.y - below.y, max(0.0, above) / sqrt(1 + slope * slope)});
  }

 private:
  // A point of the ground.
  struct Foot {
    Vec3 point;
    Relief relief;
  };

  [[nodiscard]] TRUNDLE_PORTABLE Foot foot_at(const Vec3& place) const {
    const Vec3 inside = extent.clamp(place);
    const Relief relief = relief_at(inside.x, inside.y);
    return {{inside.x, inside.y, relief.height}, relief};
  }

  // Newton's step in x and y toward the least distance from `point`. It does not push against an edge.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 step_toward(const Foot& foot, const Vec3& point) const {
    const Relief& h = foot.relief;
    const Vec3 to = point - foot.point, pull{to.x + to.z * h.x, to.y + to.z * h.y, 0};
    const auto hessian = [&](double bent) {
      return std::array{1 + h.x * h.x - bent * h.xx, h.x * h.y - bent * h.xy, 1 + h.y * h.y - bent * h.yy};
    };
    auto m = hessian(to.z);
    // Beyond a hollow's centre of curvature the step would climb; without the curvature it never does.
    if (m[0] <= 0 || m[0] * m[2] - m[1] * m[1] < 1e-6) m = hessian(0);
    const auto is_blocked = [&](std::size_t axis) {
      return foot.point[axis] == (pull[axis] < 0 ? extent.low : extent.high)[axis];
    };
    if (is_blocked(0) || is_blocked(1))
      return {is_blocked(0) ? 0 : pull.x / m[0], is_blocked(1) ? 0 : pull.y / m[2], 0};
    return Vec3{m[2] * pull.x - m[1] * pull.y, m[0] * pull.y - m[1] * pull.x, 0} /
           (m[0] * m[2] - m[1] * m[1]);
  }

  [[nodiscard]] TRUNDLE_PORTABLE Foot nearest_foot(Foot foot, const Vec3& point) const {
    const double scale = length(point) + length(point - foot.point);
    for (int round = 0; round < 50; ++round) {
      Vec3 step = step_toward(foot, point);
      if (!(length(step) > 1e-14 * scale)) break;
      const double before = length_squared(point - foot.point);
      Foot next = foot_at(foot.point + step);
      // Near the minimum, rounding hides what a step gains.
      while (length_squared(point - next.point) > before && length_squared(step) > 1e-10 * before) {
        step = 0.5 * step;
        next = foot_at(foot.point + step);
      }
      foot = next;
    }
    return foot;
  }
};

}  // namespace trundle
