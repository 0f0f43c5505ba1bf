#pragma once

#include "systems/walkers/roadmap.hpp"

namespace trundle::walking {

/// Where a way ends: within `reach` of a point or, if there are `areas`, in any of them.
struct Destination {
  std::span<const Bounds> areas;
  Vec3 point{};
  double reach = 0;

  /// The way as the crow flies.
  [[nodiscard]] Way straight_from(const Vec3& from) const;
  /// The shortest way that does not bend, if there is one.
  [[nodiscard]] std::optional<Way> in_sight_from(const FloorPlan& plan, const Vec3& from) const;
  /// True if nothing is in the way of `straight_from`, whose point is `end`.
  [[nodiscard]] bool is_clear(const FloorPlan& plan, const Vec3& from, const Vec3& end) const;
};

/// The shortest ways to one destination from all the nodes of a roadmap.
class Ways {
 public:
  Ways(const FloorPlan& plan, const Roadmap& roadmap, const Destination& destination);

  /// Keeps to the way `before` while it is open, unless `compares` asks for a search for a shorter one.
  [[nodiscard]] std::optional<Way> find(const Vec3& from, const Way& before, bool compares) const;
  /// True if `find` would find one.
  [[nodiscard]] bool lead_from(const Vec3& from) const;

 private:
  [[nodiscard]] Way by(std::uint32_t node) const { return {roadmap_.nodes()[node], lengths_[node], node}; }
  void search(const Vec3& from, std::optional<Way>& best) const;

  const FloorPlan& plan_;
  const Roadmap& roadmap_;
  Destination destination_;
  std::vector<double> lengths_;
  std::vector<std::uint32_t> next_;  // Way::kStraight where the destination is in sight.
};

}  // namespace trundle::walking
