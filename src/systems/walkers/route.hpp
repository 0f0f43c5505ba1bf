// How far a walker has come along its route.
#pragma once

#include "state/state.hpp"

namespace trundle {

/// Point `k` of the route, or after its last the goal, with z = 0.
inline const Vec3& route_point(const Gait& gait, const Vec3& goal, std::size_t k) {
  return k < gait.route.size() ? gait.route[k] : goal;
}

/// The length of the way on from that point.
inline double way_after(const Gait& gait, const Vec3& goal, std::size_t k) {
  return k < gait.route.size() ? gait.route_after[k] + length(goal - gait.route.back()) : 0;
}

/// Takes the `next` point when this one is reached, or is near and the next in sight. Goes back one if a wall
/// hides the point. Sight is costly, so it is used only if `looks`.
void follow_route(const StepContext& context, const Gait& gait, const Vec3& position, const Vec3& goal,
                  bool looks, std::uint32_t& next);

}  // namespace trundle
