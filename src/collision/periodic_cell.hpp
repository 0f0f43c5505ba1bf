#pragma once

#include "core/math/vec3.hpp"

namespace trundle {

/// The axes along which space repeats. The default repeats along none.
struct PeriodicCell {
  Vec3 low{};
  Vec3 period{};  ///< 0 along an open axis.

  [[nodiscard]] TRUNDLE_PORTABLE bool repeats() const { return period != Vec3{}; }

  [[nodiscard]] TRUNDLE_PORTABLE bool holds(const Vec3& point) const {
    const auto within = [](double along, double length) {
      return length == 0 || (along >= 0 && along < length);
    };
    return within(point.x - low.x, period.x) && within(point.y - low.y, period.y) &&
           within(point.z - low.z, period.z);
  }

  /// The shortest offset that is equivalent to `offset`.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 shortest(Vec3 offset) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (period[axis] > 0 && abs(offset[axis]) > 0.5 * period[axis]) {
        offset[axis] -= period[axis] * std::round(offset[axis] / period[axis]);
      }
    }
    return offset;
  }

  /// The equivalent point within the cell.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 wrap(Vec3 point) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double along = point[axis] - low[axis];
      if (period[axis] > 0 && (along < 0 || along >= period[axis])) {
        point[axis] -= period[axis] * std::floor(along / period[axis]);
      }
    }
    return point;
  }
};

}  // namespace trundle
