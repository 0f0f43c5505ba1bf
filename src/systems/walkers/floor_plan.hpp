#pragma once

#include "systems/walkers/outline.hpp"
#include "systems/walkers/tiles.hpp"

namespace trundle::walking {

/// The walls, as walkers of one radius meet them.
class FloorPlan {
 public:
  FloorPlan(Outline outline, double radius);

  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// Of the segments, with a radius to spare.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

  [[nodiscard]] bool has_room_at(const Vec3& point) const;
  /// True if a walker can go straight. One who starts too near a wall may not come nearer to it. With
  /// `may_end_at_wall` the same goes for the end.
  [[nodiscard]] bool is_clear(const Vec3& from, const Vec3& to, bool may_end_at_wall = false) const;
  /// Replaces `walls` by those within `reach`.
  void find_walls(const Vec3& point, double reach, std::vector<Segment>& walls) const;

 private:
  [[nodiscard]] bool blocks(const Segment& wall, const Segment& path, bool may_end_at_wall) const;

  Outline outline_;
  double radius_;
  Bounds bounds_;
  Tiles tiles_;
};

}  // namespace trundle::walking
