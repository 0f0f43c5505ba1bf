#pragma once

#include "collision/sphere_grid.hpp"
#include "systems/walkers/floor_plan.hpp"

namespace trundle::walking {

/// The `least_way` of one who has come as near to its goal as those who got there first allow.
inline constexpr double kAsNearAsItCan = -kInfinity;

/// A named body as walkers see it, from above.
struct Sighted {
  enum class Kind : std::uint8_t { kThing, kStanding, kArrived, kGathered, kWalking };

  Vec3 position{}, velocity{};
  double radius = 0;  ///< 0 for what is not to be seen.
  Kind kind = Kind::kThing;
  double way = 0;  ///< That a walker has left to go; the one with more gives way.
  Vec3 aim{};      ///< The direction in which that way shortens.
  Vec3 goal{};
  double gained_at = 0, delay = 0;  ///< When it last made progress, and the time since.
  double retreat = 0;               ///< How far it wants to step back.
};

/// Who and what is within sight of each walker.
class Surroundings {
 public:
  struct Onlooker {
    std::uint32_t body, goal_body;  ///< The goal is sought, and not avoided.
    const Gait& gait;
    const FloorPlan& plan;
    Vec3 facing;
    double free_speed;
  };

  /// By the bodies' indices.
  std::vector<Sighted> sighted;

  /// Call when `sighted` is complete.
  void sort(const PeriodicCell& cell, double sight, const Workers& workers);

  /// Sets the walker's outlook. If it waits in a queue, the progress of the one ahead counts as its own.
  void look(const Onlooker& onlooker, const PeriodicCell& cell, Walker& walker) const;

 private:
  struct Ahead {
    double x, y;          // From the walker.
    std::uint32_t place;  // In the grid.
  };

  /// Those within `reach` of `eye + lead`, but for some behind. Valid until this thread's next call.
  [[nodiscard]] std::span<const Ahead> find_ahead(const Vec3& eye, const Vec3& lead, double reach,
                                                  const Vec3& facing, const PeriodicCell& cell) const;

  SphereGrid grid_;
  std::vector<Quad<double>> centres_, sorted_;
  double size_ = 0;
};

}  // namespace trundle::walking
