#include "systems/walkers/roadmap.hpp"

#include <numeric>

namespace trundle::walking {
namespace {

constexpr double kClearance = 1.04;  // Of nodes, in radii.

}  // namespace

Roadmap::Roadmap(const FloorPlan& plan) {
  const auto& [segments, half_planes] = plan.outline();
  if (segments.empty()) return;
  spacing_ = max(20 * plan.radius(), Tiles::width_for(plan.bounds(), 8 * segments.size() + 4096));
  range_ = 2.3 * spacing_;
  const Vec3 rim{spacing_, spacing_, 0};
  bounds_ = {plan.bounds().low - rim, plan.bounds().high + rim};
  tiles_ = {bounds_, spacing_};

  for (const auto& [from, to] : segments) {
    add_corner(plan, from);
    add_corner(plan, to);
  }
  for (const Segment& wall : segments) add_along(plan, wall);
  const Vec3 middle = 0.5 * (bounds_.low + bounds_.high);
  for (const HalfPlane& wall : half_planes) {
    const Vec3 foot = middle - wall.distance(middle) * wall.normal;
    const Vec3 half = (0.5 * length(bounds_.size())) * left_of(wall.normal);
    add_along(plan, {foot - half, foot + half});
  }
  for (std::int64_t column = 0; column <= tiles_.cell(0, bounds_.high.x); ++column) {
    for (std::int64_t row = 0; row <= tiles_.cell(1, bounds_.high.y); ++row)
      add(plan, bounds_.clamp(Vec3{tiles_.edge(0, column), tiles_.edge(1, row), 0} + 0.5 * rim));
  }
  link(plan);
}

// Where the walls that meet leave half a turn or more, nodes stand on a polygon round the walker's circle.
void Roadmap::add_corner(const FloorPlan& plan, const Vec3& corner) {
  const double touching = 2e-3 * plan.radius();
  thread_local std::vector<Segment> walls;
  plan.find_walls(corner, touching, walls);
  std::vector<double> angles;
  for (const auto& [from, to] : walls) {
    for (const Vec3& arm : {from - corner, to - corner}) {
      if (length(arm) > touching) angles.push_back(std::atan2(arm.y, arm.x));
    }
  }
  if (angles.empty()) angles.push_back(0);
  std::ranges::sort(angles);
  angles.push_back(angles[0] + 2 * kPi);
  for (std::size_t k = 1; k < angles.size(); ++k) {
    const double fan = angles[k] - angles[k - 1] - kPi;
    if (fan < -1e-3) continue;
    const int count = std::max(1, static_cast<int>(std::ceil(fan / (kPi / 4) - 1e-3)));
    const double each = fan / count, distance = kClearance * plan.radius() / std::cos(0.5 * each);
    for (int i = 0; i < count; ++i) {
      const double angle = angles[k - 1] + 0.5 * kPi + (i + 0.5) * each;
      const Vec3 outward{std::cos(angle), std::sin(angle), 0};
      add(plan, corner + distance * outward, outward);
    }
  }
}

void Roadmap::add_along(const FloorPlan& plan, const Segment& wall) {
  const Vec3 along = wall.to - wall.from, side = (kClearance * plan.radius()) * left_of(normalized(along));
  const auto count = std::lround(length(along) / spacing_);
  for (long k = 0; k < count; ++k) {
    const Vec3 foot = wall.from + ((static_cast<double>(k) + 0.5) / static_cast<double>(count)) * along;
    add(plan, foot + side);
    add(plan, foot - side);
  }
}

void Roadmap::add(const FloorPlan& plan, const Vec3& point, const Vec3& outward) {
  if (!bounds_.holds(point) || !plan.has_room_at(point)) return;
  // A finely curved wall would otherwise have nodes without number.
  const double nearest = 0.2 * plan.radius();
  bool is_taken = false;
  tiles_.for_each_near(point, nearest, [&](std::uint32_t node) {
    is_taken = is_taken || length_squared(nodes_[node] - point) < square(nearest);
  });
  if (is_taken) return;
  tiles_.enter(static_cast<std::uint32_t>(nodes_.size()), {point, point});
  nodes_.push_back(point);
  outward_.push_back(outward);
}

// From corner to corner a shortest way passes along both. Among many small obstacles a corner links only to
// the nearer corners, and the other nodes bridge the gaps.
void Roadmap::link(const FloorPlan& plan) {
  constexpr double kMostCornersInReach = 300;
  links_.resize(nodes_.size());
  for (std::uint32_t a = 0; a < nodes_.size(); ++a) {
    const bool is_corner = outward_[a] != Vec3{};
    const auto crowding = static_cast<double>(tiles_.count_near(nodes_[a], range_));
    const double reach =
        is_corner ? std::clamp(range_ * sqrt(kMostCornersInReach / crowding), 10 * plan.radius(), range_)
                  : range_;
    tiles_.for_each_near(nodes_[a], reach, [&](std::uint32_t b) {
      // Corners come first, and a link between one and another kind of node is made from the other.
      if (is_corner ? b <= a || outward_[b] == Vec3{} : b >= a) return;
      const Vec3 along = nodes_[b] - nodes_[a];
      const double squared = length_squared(along);
      if (squared > square(reach)) return;
      if (is_corner && squared > square(5 * plan.radius()) &&
          max(square(dot(along, outward_[a])), square(dot(along, outward_[b]))) > 0.25 * squared)
        return;
      if (!plan.is_clear(nodes_[a], nodes_[b])) return;
      links_[a].push_back(b);
      links_[b].push_back(a);
    });
  }
}

void Roadmap::find_nodes(const Vec3& point, std::vector<std::uint32_t>& found) const {
  found.clear();
  if (!bounds_.holds(point)) {
    found.resize(nodes_.size());
    return std::iota(found.begin(), found.end(), 0);
  }
  tiles_.for_each_near(point, range_, [&](std::uint32_t node) {
    if (length_squared(nodes_[node] - point) <= square(range_)) found.push_back(node);
  });
}

}  // namespace trundle::walking
