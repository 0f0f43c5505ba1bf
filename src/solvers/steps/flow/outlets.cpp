#include "solvers/steps/flow/outlets.hpp"

#include <algorithm>

namespace trundle {
namespace {

// What is slow now may be hit before the next look.
constexpr double kMostTicksBetweenLooks = 100;

// True if the sphere is in an outlet.
bool note(const Model& model, const Quad<double>& sphere, const Vec3& velocity, double mass,
          OutletScan& found) {
  if (sphere.w > 0) found.least_radius = min(found.least_radius, sphere.w);
  found.top_speed_squared = max(found.top_speed_squared, length_squared(velocity));
  const PeriodicCell& cell = model.world.cell;
  const Vec3 point = cell.holds(sphere.xyz) ? sphere.xyz : cell.wrap(sphere.xyz);
  for (std::size_t k = 0; k < found.tallies.size(); ++k) {
    if (!model.outlets[k].region.holds(point)) continue;
    ++found.tallies[k].count;
    found.tallies[k].mass += mass;
    return true;
  }
  return false;
}

void add(std::span<const OutletTally> more, std::vector<OutletTally>& sums) {
  sums.resize(std::max(sums.size(), more.size()));
  for (std::size_t k = 0; k < more.size(); ++k)
    sums[k] = {sums[k].count + more[k].count, sums[k].mass + more[k].mass};
}

}  // namespace

bool OutletScan::empty() const {
  return std::ranges::all_of(tallies, [](const OutletTally& tally) { return tally.count == 0; });
}

void OutletScan::include(const OutletScan& other) {
  add(other.tallies, tallies);
  least_radius = min(least_radius, other.least_radius);
  top_speed_squared = max(top_speed_squared, other.top_speed_squared);
}

OutletScan look_in_outlets(const Model& model, const Particles& grains, std::vector<std::uint32_t>& inside) {
  OutletScan found{std::vector<OutletTally>(model.outlets.size())};
  inside.clear();
  for (std::uint32_t i = 0; i < grains.size(); ++i) {
    if (!grains.is_fixed(i) && note(model, grains.position[i], grains.velocity[i].xyz, grains.mass[i], found))
      inside.push_back(i);
  }
  return found;
}

OutletScan look_in_outlets(const Model& model, std::span<const Body> balls,
                           std::vector<std::uint32_t>& inside) {
  OutletScan found{std::vector<OutletTally>(model.outlets.size())};
  inside.clear();
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    const Body& ball = balls[i];
    if (!ball.fixed && note(model, {ball.position, ball.radius}, ball.velocity, ball.mass, found))
      inside.push_back(i);
  }
  return found;
}

Outlets::Outlets(const Model& model) : model_(model), tallies_(model.outlets.size()) {}

void Outlets::take(const Clock& clock, const OutletScan& found) {
  add(found.tallies, tallies_);
  double stride = found.least_radius;
  for (const Outlet& outlet : model_.outlets) {
    const Vec3 size = outlet.region.size();
    stride = min(stride, 0.5 * min(size.x, min(size.y, size.z)));
  }
  const double speed = sqrt(found.top_speed_squared) + sqrt(0.5 * length(model_.world.gravity) * stride);
  next_look_ = clock.ticks() +
               static_cast<std::uint64_t>(min(stride / (speed * clock.tick()), kMostTicksBetweenLooks));
}

}  // namespace trundle
