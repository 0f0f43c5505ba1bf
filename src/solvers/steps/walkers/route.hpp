#pragma once

#include "solvers/steps/surface_contacts.hpp"

namespace trundle {

/// How far a walker has come along its route.
class RouteProgress {
 public:
  /// Takes the next point when this one is reached, or is near and the next in sight. Goes back one if a wall
  /// hides the point. Sight is costly, so it is used only if `looks`.
  void update(const StepContext& context, const Gait& gait, const Vec3& position, const Vec3& goal,
              bool looks);

  /// The point to walk to, with z = 0.
  [[nodiscard]] const Vec3& target(const Gait& gait, const Vec3& goal) const {
    return point(gait, goal, next_);
  }
  /// The length of the way on from the target.
  [[nodiscard]] double way_after(const Gait& gait, const Vec3& goal) const {
    return next_ < gait.route.size() ? gait.route_after[next_] + length(goal - gait.route.back()) : 0;
  }

  void serialise(Archive& archive);

 private:
  static const Vec3& point(const Gait& gait, const Vec3& goal, std::size_t k) {
    return k < gait.route.size() ? gait.route[k] : goal;
  }

  std::uint32_t next_ = 0;
};

}  // namespace trundle
