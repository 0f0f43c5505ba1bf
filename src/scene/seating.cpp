#include "scene/seating.hpp"

#include <utility>

#include "geometry/periodic_images.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

// The nearest face that can carry a weight, or else the nearest of all.
Nearest nearest_support(const Surface& surface, const Pose& pose, const Vec3& centre, const Vec3& gravity) {
  const Vec3 local = pose.to_local(centre);
  std::vector<std::uint32_t> faces;
  find_faces_near(surface.shape, local, kInfinity, faces);
  const auto rank = [&](const Nearest& n) {
    return std::pair(dot(n.normal, gravity) >= -1e-9 * length(gravity), n.distance);
  };
  Nearest best{{}, gravity, kInfinity};
  for (const std::uint32_t face : faces) {
    Nearest nearest = nearest_on(surface.shape, face, local);
    nearest = {pose.to_world(nearest.point), pose.direction_to_world(nearest.normal), nearest.distance};
    // A centre that lies in a triangle is on neither side yet.
    const bool undecided = std::holds_alternative<MeshShape>(surface.shape) && nearest.distance == 0;
    if (undecided && dot(nearest.normal, gravity) > 0) nearest.normal = -nearest.normal;
    if (rank(nearest) < rank(best)) best = nearest;
  }
  return best;
}

}  // namespace

Nearest seat_ball(Ball& ball, const Surface& surface, const Model& model, double time) {
  const PairLaw& pair = model.materials.pair(ball.material, surface.material);
  if (!pair.fault.empty()) throw InputError(pair.fault);
  const Vec3& gravity = model.world.gravity;
  const Pose pose = surface.motion.pose_at(time);
  ball.position += PeriodicImages(surface.shape, pose, model.world.cell).nearest_shift(ball.position);
  Nearest seat = nearest_support(surface, pose, ball.position, gravity);
  // Backing away from one face of a hollow can bring another nearer, so look again until none is.
  for (int round = 0; round < 100; ++round) {
    const double depth = pair.depth_under(ball.radius, -ball.mass * dot(gravity, seat.normal), ball.radius);
    seat.distance = ball.radius - depth;
    ball.position = seat.point + seat.distance * seat.normal;
    const Nearest next = nearest_support(surface, pose, ball.position, gravity);
    if (next.distance >= seat.distance - 1e-3 * depth - 1e-12 * ball.radius) break;
    seat = next;
  }
  return seat;
}

void complete_rolling(Ball& ball, const Surface& surface, double time, const Nearest& seat, bool has_spin) {
  const double arm = laws::arm(ball.radius, ball.radius - seat.distance);
  const Vec3 ground = surface.motion.velocity_at(time, ball.position - arm * seat.normal);
  if (has_spin) {
    ball.velocity = ground + arm * cross(ball.spin, seat.normal);
  } else {
    ball.spin = cross(seat.normal, ball.velocity - ground) / arm;
  }
}

}  // namespace trundle
