#pragma once

#include <limits>

#include "core/math/vec3.hpp"

namespace trundle {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A box along the axes. It starts empty.
struct Bounds {
  Vec3 low{kInfinity, kInfinity, kInfinity};
  Vec3 high{-kInfinity, -kInfinity, -kInfinity};

  TRUNDLE_PORTABLE void include(const Bounds& other) {
    low = {min(low.x, other.low.x), min(low.y, other.low.y), min(low.z, other.low.z)};
    high = {max(high.x, other.high.x), max(high.y, other.high.y), max(high.z, other.high.z)};
  }
  TRUNDLE_PORTABLE void include(const Vec3& point) { include(Bounds{point, point}); }

  [[nodiscard]] TRUNDLE_PORTABLE bool empty() const { return low.x > high.x; }
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 size() const { return high - low; }
  [[nodiscard]] TRUNDLE_PORTABLE double volume() const { return size().x * size().y * size().z; }

  [[nodiscard]] TRUNDLE_PORTABLE bool holds(const Vec3& p) const {
    return p.z >= low.z && p.z <= high.z && p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
  }

  [[nodiscard]] TRUNDLE_PORTABLE Vec3 clamp(const Vec3& p) const {
    return {max(low.x, min(p.x, high.x)), max(low.y, min(p.y, high.y)), max(low.z, min(p.z, high.z))};
  }
};

}  // namespace trundle
