#pragma once

#include "collision/periodic_cell.hpp"
#include "collision/pose.hpp"
#include "collision/shape.hpp"

namespace trundle {

/// The copies of a placed shape in a periodic cell. A shape repeats along each periodic axis on which it is
/// no longer than the cell. Along the others, and if it is endless, the cell is a slice of it.
///
/// A shift is the whole periods that take a point to the shape itself, from beside one of its copies.
class PeriodicImages {
 public:
  /// No copies.
  PeriodicImages() = default;
  PeriodicImages(const Shape& shape, const Pose& pose, const PeriodicCell& cell);

  /// Calls `visit(shift)` for each copy that may come within `reach` of `point`.
  template <class Visit>
  TRUNDLE_PORTABLE void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    if (period_ == Vec3{}) return visit(Vec3{});
    const Span x = span(0, point.x, reach), y = span(1, point.y, reach), z = span(2, point.z, reach);
    for (long i = x.first; i <= x.last; ++i) {
      for (long j = y.first; j <= y.last; ++j) {
        for (long k = z.first; k <= z.last; ++k) {
          visit(Vec3{static_cast<double>(i) * period_.x, static_cast<double>(j) * period_.y,
                     static_cast<double>(k) * period_.z});
        }
      }
    }
  }

  /// For the copy whose middle is nearest.
  [[nodiscard]] Vec3 nearest_shift(const Vec3& point) const;

 private:
  struct Span {
    long first, last;
  };
  [[nodiscard]] TRUNDLE_PORTABLE Span span(std::size_t axis, double coordinate, double reach) const {
    if (period_[axis] == 0) return {0, 0};
    return {std::lround(std::ceil((bounds_.low[axis] - reach - coordinate) / period_[axis])),
            std::lround(std::floor((bounds_.high[axis] + reach - coordinate) / period_[axis]))};
  }

  Bounds bounds_;  // In the world.
  Vec3 period_{};  // 0 along an axis with no copies.
};

}  // namespace trundle
