#include "solvers/stored_values.hpp"

#include <algorithm>

namespace trundle {

void serialise(Archive& archive, Impact& impact) {
  archive(impact.t_touch, impact.t_release, impact.a, impact.b, impact.approach_speed,
          impact.separation_speed, impact.peak_depth, impact.peak_force, impact.curve);
}

void serialise(Archive& archive, Totals& totals) {
  archive(totals.spheres, totals.contacts, totals.kinetic, totals.potential, totals.elastic,
          totals.dissipated, totals.work);
}

void ImpactCurve::serialise(Archive& archive) { archive(points_, spacing_); }

void transfer_balls(Archive& archive, std::vector<Body>& balls) {
  std::vector<std::uint64_t> ids(balls.size());
  std::ranges::transform(balls, ids.begin(), &Body::id);
  archive(ids);
  std::erase_if(balls, [&](const Body& ball) { return !std::ranges::binary_search(ids, ball.id); });
  archive.require(balls.size() == ids.size());
  for (Body& ball : balls) {
    archive(ball.position, ball.velocity, ball.spin, ball.rotation);
    if (ball.rail) archive(ball.rail->rest);
  }
}

}  // namespace trundle
