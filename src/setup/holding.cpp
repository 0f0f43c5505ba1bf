#include "setup/holding.hpp"

#include <fmt/format.h>

namespace trundle {

void hold_ball(const Table& table, const Surface& surface, Body& ball) {
  const Pose& pose = surface.motion.start;
  const Nearest seat = nearest_on(surface.shape, 0, pose.to_local(ball.position));
  if (const auto* ground = std::get_if<TerrainShape>(&surface.shape);
      ground != nullptr && ground->terrain->extent().borders(seat.point)) {
    table.get("on").refuse("the ball's position is not over the terrain's extent");
  }
  const Vec3 normal = pose.direction_to_world(seat.normal);
  ball.position = pose.to_world(seat.point) + ball.radius * normal;
  if (!table.find("spin")) ball.spin = cross(normal, ball.velocity) / ball.radius;
  const Vec3 rolling = ball.radius * cross(ball.spin, normal);
  const double slip = length(tangential(ball.velocity, normal) - rolling);
  if (table.find("velocity") && slip > 1e-6 * ball.radius * length(ball.spin)) {
    table.get("velocity")
        .refuse(fmt::format(
            "with this 'spin' the ball would slip at {}, but surface {} holds it; give only one of the two",
            si_text(slip, dim::kSpeed), quoted_text(surface.name)));
  }
  ball.velocity = rolling;
}

}  // namespace trundle
