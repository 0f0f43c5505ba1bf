#include "app/proofs/lab.hpp"

namespace trundle::proofs {

Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

Keys within(const std::string& table, Keys keys) {
  for (auto& entry : keys) entry.first.insert(0, table + '.');
  return keys;
}

Simulation Lab::simulate(const Keys& keys) const {
  Scene scene;
  scene.set("world.gravity", Vector{});
  scene.set("world.solver", "steps");
  for (const auto& [key, content] : keys) scene.set(key, content);
  for (const std::string& setting : settings_) scene.assign(setting);
  return Simulation(scene, 1);
}

// Not std::uniform_real_distribution, whose numbers differ between standard libraries.
double Lab::uniform(double low, double high) {
  return std::lerp(low, high, static_cast<double>(random_() >> 11) * 0x1p-53);
}

double Lab::log_uniform(double low, double high) { return low * std::pow(high / low, uniform(0, 1)); }

Vec3 Lab::direction() {
  const double z = uniform(-1, 1), angle = uniform(0, 2 * kPi), across = std::sqrt(1 - z * z);
  return {across * std::cos(angle), across * std::sin(angle), z};
}

Vec3 Lab::direction_across(const Vec3& normal) {
  const Vec3 across = cross(normal, direction());
  return across / length(across);
}

BodyState ball_at(Simulation& simulation, double time) {
  simulation.advance_to(time);
  return simulation.body(simulation.bodies().front());
}

}  // namespace trundle::proofs
