// Where a box or a cylinder stands on a smooth surface, which is known by `nearest_to(point)`.
#pragma once

#include "collision/convex/manifold_builder.hpp"

namespace trundle {
namespace footing {

inline void add(const Nearest& nearest, double weight, Manifold& points) {
  if (nearest.distance < 0 && weight >= kLeastWeight)
    points.push_back({nearest.point, nearest.normal, -nearest.distance, weight});
}

template <class NearestTo>
void add_rim(const Convex& cylinder, const Vec3& middle, const NearestTo& nearest_to, Manifold& points) {
  const Nearest from_middle = nearest_to(middle);
  if (from_middle.distance > 1.5 * cylinder.radius()) return;
  // On a curved surface, the way down changes as the point moves round the rim.
  Vec3 spoke = cylinder.spoke_toward(-from_middle.normal);
  Nearest lowest = nearest_to(middle + spoke);
  for (int round = 0; round < 8; ++round) {
    const Vec3 next = cylinder.spoke_toward(-lowest.normal);
    if (length_squared(next - spoke) <= square(1e-6 * cylinder.radius())) break;
    const Nearest lower = nearest_to(middle + next);
    if (lower.distance >= lowest.distance) break;
    spoke = next;
    lowest = lower;
  }
  Nearest opposite = nearest_to(middle - spoke);
  if (opposite.distance < lowest.distance) std::swap(lowest, opposite);
  if (lowest.distance >= 0) return;
  const double share = rim_share(0.5 * (opposite.distance - lowest.distance), -lowest.distance);
  add(lowest, share, points);
  for (std::size_t i = 0; i < Convex::kRimPoints && share < 1; ++i) {
    add(nearest_to(middle + cylinder.spoke(i)), (1 - share) * 4 / Convex::kRimPoints, points);
  }
}

}  // namespace footing

/// Appends the corners of a box, or the points of a cylinder's rims, that are under the surface. On a flat or
/// hollow surface nothing else can be.
template <class NearestTo>
void add_footing(const Convex& body, const NearestTo& nearest_to, Manifold& points) {
  for (const Vec3& corner : body.corners()) footing::add(nearest_to(corner), 1, points);
  if (!body.is_cylinder()) return;
  for (const double end : {-body.half_length(), body.half_length()}) {
    footing::add_rim(body, body.centre() + end * body.axis(), nearest_to, points);
  }
}

inline void add_footing_on_plane(const Convex& body, const Vec3& origin, const Vec3& normal,
                                 Manifold& points) {
  const auto nearest_to = [&](const Vec3& point) {
    const double distance = dot(point - origin, normal);
    return Nearest{point - distance * normal, normal, distance};
  };
  add_footing(body, nearest_to, points);
}

/// Appends where bumps press into the face or side that looks down, as far as a grid of a quarter of its size
/// can tell. A point counts only if the ground bulges up to it from between the corners, so flat ground adds
/// nothing. That weight does not change as the body sinks or tilts, and so the force keeps its potential.
template <class NearestTo>
void add_bumps(const Convex& body, const NearestTo& nearest_to, Manifold& points) {
  const Nearest below = nearest_to(body.centre());
  if (below.distance > 2 * length(body.support(-below.normal) - body.centre())) return;
  const Polygon face = body.facing(-below.normal);
  const auto corners = face.corners();
  // Of a cylinder's end, the square within it.
  const std::size_t stride = std::max<std::size_t>(1, corners.size() / 4);
  std::array<Vec3, 4> square;
  std::array<double, 4> heights{};
  for (std::size_t i = 0; i < 4; ++i) {
    square[i] = corners[i * stride % corners.size()];
    if (stride > 1) square[i] = body.nearest(square[i]).point;
    heights[i] = nearest_to(square[i]).distance;
  }
  // A row of five points then counts as the two ends of a line do.
  const double most_weight = 0.4, full_bulge = 1e-4 * length(square[0] - body.centre());
  const auto blend = [](const auto& at, double u, double v) {
    return (1 - v) * ((1 - u) * at[0] + u * at[1]) + v * ((1 - u) * at[3] + u * at[2]);
  };
  for (int j = 0; j <= (face.is_line() ? 0 : 4); ++j) {
    for (int i = 0; i <= 4; ++i) {
      if (i % 4 == 0 && j % 4 == 0) continue;
      const Nearest nearest = nearest_to(blend(square, i / 4.0, j / 4.0));
      const double bulge = blend(heights, i / 4.0, j / 4.0) - nearest.distance;
      footing::add(nearest, most_weight * min(1.0, bulge / full_bulge), points);
    }
  }
}

}  // namespace trundle
