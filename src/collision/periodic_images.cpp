#include "collision/periodic_images.hpp"

namespace trundle {

PeriodicImages::PeriodicImages(const Shape& shape, const Pose& pose, const PeriodicCell& cell) {
  if (!cell.repeats() || is_endless(shape)) return;
  bounds_ = bounds_of(shape, pose);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (bounds_.size()[axis] <= cell.period[axis] * (1 + 1e-6)) period_[axis] = cell.period[axis];
  }
}

Vec3 PeriodicImages::nearest_shift(const Vec3& point) const {
  Vec3 shift{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (period_[axis] == 0) continue;
    const double middle = 0.5 * (bounds_.low[axis] + bounds_.high[axis]);
    shift[axis] = period_[axis] * std::round((middle - point[axis]) / period_[axis]);
  }
  return shift;
}

}  // namespace trundle
