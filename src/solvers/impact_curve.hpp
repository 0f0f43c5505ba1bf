#pragma once

#include <vector>

#include "trundle/results.hpp"

namespace trundle {

class Archive;

/// Keeps a bounded number of points, about evenly spread in time, of a contact whose length is not yet known.
class ImpactCurve {
 public:
  static constexpr std::size_t kMostPoints = 64;

  void add(const ImpactPoint& point) {
    if (!points_.empty() && point.t <= points_.back().t + spacing_) return;
    points_.push_back(point);
    if (points_.size() > kMostPoints - 2) thin_out();
  }

  /// The points, between two with no depth.
  [[nodiscard]] std::vector<ImpactPoint> closed(double t_touch, double t_release) const {
    std::vector<ImpactPoint> loop{{t_touch, 0, 0}};
    for (const ImpactPoint& point : points_) {
      if (t_touch < point.t && point.t < t_release) loop.push_back(point);
    }
    loop.push_back({t_release, 0, 0});
    return loop;
  }

  void serialise(Archive& archive);

 private:
  void thin_out() {
    spacing_ = (points_.back().t - points_.front().t) / (0.75 * kMostPoints);
    std::size_t kept = 1;
    for (const ImpactPoint& point : points_) {
      if (point.t > points_[kept - 1].t + spacing_) points_[kept++] = point;
    }
    points_.resize(kept);
  }

  std::vector<ImpactPoint> points_;
  double spacing_ = 0;
};

}  // namespace trundle
