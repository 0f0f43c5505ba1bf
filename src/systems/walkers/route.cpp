#include "systems/walkers/route.hpp"

#include "collision/sight.hpp"

namespace trundle {
namespace {

constexpr double kReached = 0.5, kNear = 2;  // m.

bool is_in_sight(const StepContext& context, const Gait& gait, const Vec3& eye, const Vec3& point) {
  const auto* goal = std::get_if<Gait::ToSurface>(&gait.goal);
  for (std::size_t index = 0; index < context.model.surfaces.size(); ++index) {
    if (!context.surfaces.placed[index].exists) continue;
    if (goal != nullptr && goal->index == index) continue;
    const Pose& pose = context.surfaces.placed[index].pose;
    if (hides(context.model.surfaces[index].shape, pose.to_local(eye),
              pose.to_local({point.x, point.y, eye.z})))
      return false;
  }
  return true;
}

}  // namespace

void follow_route(const StepContext& context, const Gait& gait, const Vec3& position, const Vec3& goal,
                  bool looks, std::uint32_t& next) {
  const auto is_within = [&](double distance, std::size_t k) {
    return square(gait.route[k].x - position.x) + square(gait.route[k].y - position.y) <= square(distance);
  };
  const auto sees = [&](std::size_t k) {
    return is_in_sight(context, gait, position, route_point(gait, goal, k));
  };
  if (next < gait.route.size() &&
      (is_within(kReached, next) || (looks && is_within(kNear, next) && sees(next + 1)))) {
    ++next;
  } else if (looks && next > 0 && !is_within(kReached, next - 1) && !sees(next)) {
    --next;
  }
}

}  // namespace trundle
