// A patch has one friction, which results show shared among its points in proportion to their loads.
#pragma once

#include <span>

#include "state/rigid_progress.hpp"

namespace trundle::rigid {

/// Calls `visit(point, friction, couple)` for the points that press, by their force or their impulse.
template <class Visit>
void share_out(const Patch& patch, std::span<const Point> points, double Point::* normal, const Rubbing& rub,
               const Visit& visit) {
  double pressing = 0;
  for (const Point& point : points) pressing += point.*normal;
  if (pressing <= 0) return;
  const Vec3 across = cross(patch.normal, patch.tangent);
  const Vec3 friction = rub[0] * patch.tangent + rub[1] * across;
  const Vec3 couple = rub[2] * patch.normal + rub[3] * patch.tangent + rub[4] * across;
  for (const Point& point : points) {
    if (point.*normal <= 0) continue;
    const double share = point.*normal / pressing;
    visit(point, share * friction, share * (couple + cross(patch.centre - point.lever, friction)));
  }
}

}  // namespace trundle::rigid
