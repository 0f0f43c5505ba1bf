// What stands in a walker's way, seen from above.
#pragma once

#include "state/state.hpp"

namespace trundle::walking {

inline Vec3 flat(const Vec3& a) { return {a.x, a.y, 0}; }
inline Vec3 left_of(const Vec3& a) { return {-a.y, a.x, 0}; }
/// Positive if `b` points to the left of `a`.
inline double turn(const Vec3& a, const Vec3& b) { return a.x * b.y - a.y * b.x; }

struct Segment {
  Vec3 from, to;

  [[nodiscard]] Vec3 nearest(const Vec3& point) const {
    const Vec3 along = to - from;
    const double share = dot(point - from, along), whole = length_squared(along);
    return share <= 0 ? from : share >= whole ? to : from + (share / whole) * along;
  }
  [[nodiscard]] double squared_distance(const Vec3& point) const {
    return length_squared(point - nearest(point));
  }
  [[nodiscard]] bool crosses(const Segment& other) const {
    const auto parts = [](const Segment& line, const Segment& ends) {
      return (turn(line.to - line.from, ends.from - line.from) > 0) !=
             (turn(line.to - line.from, ends.to - line.from) > 0);
    };
    return parts(*this, other) && parts(other, *this);
  }
};

/// An endless wall, solid behind its normal.
struct HalfPlane {
  Vec3 normal;
  double offset;

  [[nodiscard]] double distance(const Vec3& point) const { return dot(point, normal) - offset; }
};

/// All has z = 0.
struct Outline {
  std::vector<Segment> segments;
  std::vector<HalfPlane> half_planes;
};

/// The surfaces that exist and the fixed bodies, where they are now.
std::vector<Landmark> find_landmarks(const Model& model, const Surfaces& surfaces,
                                     std::span<const Body> bodies);

/// Of the parts of the landmarks that a walker of this radius would bump into.
Outline outline_of(const Model& model, std::span<const Body> bodies, std::span<const Landmark> landmarks,
                   double radius);

}  // namespace trundle::walking
