#include "solvers/stored_values.hpp"

#include <algorithm>

namespace trundle {

void transfer(Archive& archive, Impact& impact) {
  archive(impact.t_touch, impact.t_release, impact.a, impact.b, impact.approach_speed,
          impact.separation_speed, impact.peak_depth, impact.peak_force, impact.curve);
}

void transfer(Archive& archive, Totals& totals) {
  archive(totals.spheres, totals.contacts, totals.kinetic, totals.potential, totals.elastic,
          totals.dissipated, totals.work);
}

void ImpactCurve::transfer(Archive& archive) { archive(points_, spacing_); }

void transfer_balls(Archive& archive, std::vector<Ball>& balls) {
  std::vector<std::uint64_t> ids(balls.size());
  std::ranges::transform(balls, ids.begin(), &Ball::id);
  archive(ids);
  std::erase_if(balls, [&](const Ball& ball) { return !std::ranges::binary_search(ids, ball.id); });
  archive.require(balls.size() == ids.size());
  for (Ball& ball : balls) {
    archive(ball.position, ball.velocity, ball.spin, ball.rotation);
    if (ball.rail) archive(ball.rail->rest);
  }
}

}  // namespace trundle
