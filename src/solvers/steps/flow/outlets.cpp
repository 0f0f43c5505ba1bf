#include "solvers/steps/flow/outlets.hpp"

#include <algorithm>

namespace trundle {
namespace {

// What is slow now may be hit before the next look.
constexpr double kMostStepsBetweenLooks = 100;

}  // namespace

Outlets::Outlets(const Model& model) : model_(model), tallies_(model.outlets.size()) {}

bool Outlets::count_if_inside(const Vec3& position, double mass) {
  const PeriodicCell& cell = model_.world.cell;
  const Vec3 point = cell.holds(position) ? position : cell.wrap(position);
  for (std::size_t k = 0; k < tallies_.size(); ++k) {
    if (!model_.outlets[k].region.holds(point)) continue;
    ++tallies_[k].count;
    tallies_[k].mass += mass;
    return true;
  }
  return false;
}

Leavers Outlets::take(const Clock& clock, std::span<const Ball> balls, const Grains& grains) {
  Leavers leavers;
  if (!is_due(clock)) return leavers;
  double stride = kInfinity, top_squared = 0;
  for (const Outlet& outlet : model_.outlets) {
    const Vec3 size = outlet.region.size();
    stride = min(stride, 0.5 * min(size.x, min(size.y, size.z)));
  }
  const auto leaves = [&](const Vec3& position, const Vec3& velocity, double radius, double mass) {
    if (radius > 0) stride = min(stride, radius);
    top_squared = max(top_squared, length_squared(velocity));
    return count_if_inside(position, mass);
  };
  for (std::uint32_t i = 0; i < grains.size(); ++i) {
    if (!grains.is_fixed(i) &&
        leaves(grains.position[i].xyz, grains.velocity[i].xyz, grains.radius(i), grains.mass[i]))
      leavers.grains.push_back(i);
  }
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    const Ball& ball = balls[i];
    if (!ball.fixed && leaves(ball.position, ball.velocity, ball.radius, ball.mass))
      leavers.balls.push_back(i);
  }
  const double speed = sqrt(top_squared) + sqrt(0.5 * length(model_.world.gravity) * stride);
  next_look_ = clock.count() +
               static_cast<std::uint64_t>(min(stride / (speed * clock.step()), kMostStepsBetweenLooks));
  return leavers;
}

}  // namespace trundle
