#include "systems/walkers/floor_plan.hpp"

namespace trundle::walking {

FloorPlan::FloorPlan(Outline outline, double radius) : outline_(std::move(outline)), radius_(radius) {
  const std::vector<Segment>& segments = outline_.segments;
  if (segments.empty()) return;
  const Vec3 spare{radius, radius, 0};
  const auto bounds_round = [&](const Segment& wall) {
    Bounds own{wall.from - spare, wall.from + spare};
    own.include(Bounds{wall.to - spare, wall.to + spare});
    return own;
  };
  for (const Segment& wall : segments) bounds_.include(bounds_round(wall));
  // Wide cells are quick to cross, and narrow ones hold few walls.
  const double width = std::clamp(Tiles::width_for(bounds_, segments.size()), 4 * radius, 10 * radius);
  tiles_ = {bounds_, max(width, Tiles::width_for(bounds_, 16 * segments.size() + 1024))};
  for (std::uint32_t k = 0; k < segments.size(); ++k) {
    tiles_.enter(k, bounds_round(segments[k]), [&](const Vec3& middle) {
      return segments[k].squared_distance(middle) <= square(radius + 0.71 * tiles_.width());
    });
  }
}

bool FloorPlan::has_room_at(const Vec3& point) const {
  const auto is_off = [&](std::uint32_t k) {
    return outline_.segments[k].squared_distance(point) >= square(radius_);
  };
  return std::ranges::all_of(tiles_.at(tiles_.cell(0, point.x), tiles_.cell(1, point.y)), is_off) &&
         std::ranges::all_of(outline_.half_planes,
                             [&](const HalfPlane& wall) { return wall.distance(point) >= radius_; });
}

bool FloorPlan::blocks(const Segment& wall, const Segment& path, bool may_end_at_wall) const {
  if (wall.crosses(path)) return true;
  const double at_start = wall.squared_distance(path.from), at_end = wall.squared_distance(path.to);
  const double allowed = min(square(radius_), may_end_at_wall ? min(at_start, at_end) : at_start);
  return min(at_end, min(path.squared_distance(wall.from), path.squared_distance(wall.to))) <
         (1 - 1e-6) * allowed;
}

bool FloorPlan::is_clear(const Vec3& from, const Vec3& to, bool may_end_at_wall) const {
  for (const HalfPlane& wall : outline_.half_planes) {
    if (wall.distance(to) < (may_end_at_wall ? 0 : min(radius_, wall.distance(from))) - 1e-6 * radius_)
      return false;
  }
  if (bounds_.empty()) return true;
  // The part of the path that lies over the tiles, in shares of the whole.
  const Vec3 along = to - from;
  double first = 0, last = 1;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double low = bounds_.low[axis] - from[axis], high = bounds_.high[axis] - from[axis];
    if (along[axis] == 0 && (low > 0 || high < 0)) return true;
    if (along[axis] == 0) continue;
    first = max(first, (along[axis] > 0 ? low : high) / along[axis]);
    last = min(last, (along[axis] > 0 ? high : low) / along[axis]);
  }
  if (first > last) return true;

  std::array<std::int64_t, 2> cell{}, end{};
  std::array<double, 2> next{};  // The share at which it leaves this column, and this row.
  for (std::size_t axis = 0; axis < 2; ++axis) {
    cell[axis] = tiles_.cell(axis, from[axis] + first * along[axis]);
    end[axis] = tiles_.cell(axis, from[axis] + last * along[axis]);
    if (cell[axis] != end[axis])
      next[axis] = (tiles_.edge(axis, cell[axis] + (along[axis] > 0 ? 1 : 0)) - from[axis]) / along[axis];
  }
  const double aside = square(radius_) * length_squared(along);
  for (;;) {
    for (const std::uint32_t k : tiles_.at(cell[0], cell[1])) {
      const Segment& wall = outline_.segments[k];
      const double a = turn(along, wall.from - from), b = turn(along, wall.to - from);
      if (a * b > 0 && min(a * a, b * b) > aside) continue;  // It lies well to one side.
      if (blocks(wall, {from, to}, may_end_at_wall)) return false;
    }
    if (cell == end) return true;
    const std::size_t axis = cell[1] == end[1] || (cell[0] != end[0] && next[0] < next[1]) ? 0 : 1;
    cell[axis] += along[axis] > 0 ? 1 : -1;
    next[axis] += tiles_.width() / abs(along[axis]);
  }
}

void FloorPlan::find_walls(const Vec3& point, double reach, std::vector<Segment>& walls) const {
  thread_local std::vector<std::uint32_t> found;
  found.clear();
  walls.clear();
  tiles_.for_each_near(point, max(0.0, reach - radius_), [&](std::uint32_t k) { found.push_back(k); });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  for (const std::uint32_t k : found) {
    if (outline_.segments[k].squared_distance(point) <= square(reach)) walls.push_back(outline_.segments[k]);
  }
  for (const HalfPlane& wall : outline_.half_planes) {
    const Vec3 foot = point - wall.distance(point) * wall.normal, half = reach * left_of(wall.normal);
    if (abs(wall.distance(point)) <= reach) walls.push_back({foot - half, foot + half});
  }
}

}  // namespace trundle::walking
