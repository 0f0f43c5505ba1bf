#pragma once

#include <string>

#include "collision/terrain_survey.hpp"
#include "collision/terrain_view.hpp"

namespace trundle {

/// Smooth ground z = h(x, y) over a rectangle. It is solid below, so its edges are cliffs.
class Terrain {
 public:
  /// The survey looks at 256 cells along each side, or at each of the cells that the relief is made of.
  Terrain(ReliefFunction relief, const Extent& extent, std::size_t cells_x = 1, std::size_t cells_y = 1);

  [[nodiscard]] Relief relief(const Vec3& place) const { return relief_(place.x, place.y); }
  [[nodiscard]] const ReliefFunction& relief() const { return relief_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] const TerrainSurvey& survey() const { return survey_; }

  [[nodiscard]] TerrainView<const ReliefFunction&> view() const {
    return {relief_, extent_, survey_.steepest_slope};
  }

  /// For a point that is further off than the tightest hollow's radius, this may be only a local minimum.
  [[nodiscard]] Nearest nearest(const Vec3& point) const;
  /// Never above the true distance.
  [[nodiscard]] double least_distance(const Vec3& point) const;

 private:
  ReliefFunction relief_;
  Extent extent_;
  TerrainSurvey survey_;
};

/// For a message: "x = 1.5 m, y = -2 m", to the micrometre.
std::string place_text(const Vec3& place);

}  // namespace trundle
