#pragma once

#include <cstdint>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

/// A point at which two shapes touch, or nearly do.
struct NearPoint {
  Vec3 point;   ///< On the first shape.
  Vec3 normal;  ///< Toward the first shape.
  double gap;   ///< Below 0 where they overlap.
  /// The radii on which the two sides roll here; 0 for a face, an edge or a corner.
  double radius = 0, other_radius = 0;
  std::uint32_t face = 0;                  ///< Which of a list of faces it is on.
  std::uint16_t part = 0, other_part = 0;  ///< Which of the two bodies' parts; 0 for a basic shape.
};

/// Normals whose cosine is above this differ only by rounding.
inline constexpr double kSameWay = 1 - 1e-10;

/// With the two shapes swapped.
inline NearPoint seen_from_other(const NearPoint& near) {
  return {near.point - near.gap * near.normal,
          -near.normal,
          near.gap,
          near.other_radius,
          near.radius,
          near.face,
          near.other_part,
          near.part};
}

using NearPoints = std::vector<NearPoint>;

}  // namespace trundle
