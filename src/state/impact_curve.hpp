#pragma once

#include <vector>

#include "trundle/results.hpp"

namespace trundle {

/// Keeps a bounded number of points, about evenly spread in time, of a contact whose length is not yet known.
struct ImpactCurve {
  static constexpr std::size_t kMostPoints = 64;

  void add(const ImpactPoint& point) {
    if (!points.empty() && point.t <= points.back().t + spacing) return;
    points.push_back(point);
    if (points.size() > kMostPoints - 2) thin_out();
  }

  /// The points, between two with no depth.
  [[nodiscard]] std::vector<ImpactPoint> closed(double t_touch, double t_release) const {
    std::vector<ImpactPoint> loop{{t_touch, 0, 0}};
    for (const ImpactPoint& point : points) {
      if (t_touch < point.t && point.t < t_release) loop.push_back(point);
    }
    loop.push_back({t_release, 0, 0});
    return loop;
  }

  void thin_out() {
    spacing = (points.back().t - points.front().t) / (0.75 * kMostPoints);
    std::size_t kept = 1;
    for (const ImpactPoint& point : points) {
      if (point.t > points[kept - 1].t + spacing) points[kept++] = point;
    }
    points.resize(kept);
  }

  std::vector<ImpactPoint> points;
  double spacing = 0;
};

}  // namespace trundle
