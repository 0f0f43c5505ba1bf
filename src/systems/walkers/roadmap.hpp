#pragma once

#include "systems/walkers/floor_plan.hpp"

namespace trundle::walking {

/// Places at which a way may bend, and the straight links between them. Shortest ways bend only at corners.
/// Further nodes, along walls and in the open, let every link be short, so the cost grows as the floor does.
class Roadmap {
 public:
  explicit Roadmap(const FloorPlan& plan);

  [[nodiscard]] const std::vector<Vec3>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<std::uint32_t>& links(std::uint32_t node) const { return links_[node]; }

  /// Replaces `found` by the nodes among which a walker at `point` sees one, if it has a way at all.
  void find_nodes(const Vec3& point, std::vector<std::uint32_t>& found) const;

 private:
  void add_corner(const FloorPlan& plan, const Vec3& corner);
  void add_along(const FloorPlan& plan, const Segment& wall);
  void add(const FloorPlan& plan, const Vec3& point, const Vec3& outward = {});
  void link(const FloorPlan& plan);

  double spacing_ = 0, range_ = 0;
  Bounds bounds_;
  Tiles tiles_;
  std::vector<Vec3> nodes_, outward_;  // From its corner, or 0.
  std::vector<std::vector<std::uint32_t>> links_;
};

}  // namespace trundle::walking
