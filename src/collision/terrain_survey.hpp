#pragma once

#include <functional>
#include <optional>

#include "collision/bounds.hpp"
#include "collision/relief.hpp"

namespace trundle {

using ReliefFunction = std::function<Relief(double x, double y)>;

/// The extremes of a terrain.
struct TerrainSurvey {
  struct Hollow {
    double radius = kInfinity;  ///< The smallest concave radius of curvature: a ball must be smaller.
    Vec3 place{};
  };

  Bounds bounds;
  double steepest_slope = 0;
  Hollow hollow;
  std::optional<Vec3> undefined_at;  ///< Where the relief is not a number. If set, the rest means nothing.
  std::optional<Vec3> crease_at;     ///< Where the height or the slope jumps.
};

/// Looks at the corners of so many cells, and then closely wherever they suggest a hollow or a crease.
TerrainSurvey survey_terrain(const ReliefFunction& relief, const Extent& extent, std::size_t cells_x,
                             std::size_t cells_y);

}  // namespace trundle
