// Points, which have mass but touch nothing.
#pragma once

#include "app/proofs/lab.hpp"

namespace trundle::proofs {

inline Keys point(const std::string& name, double mass, const Vec3& position, const Vec3& velocity) {
  return within(
      "ball." + name,
      {{"radius", 0}, {"mass", mass}, {"position", value(position)}, {"velocity", value(velocity)}});
}

inline constexpr int kCloudSize = 5;

/// After the last point comes the first again.
inline std::string cloud_name(int index) { return std::to_string(index % kCloudSize); }

/// A few points of about 1 kg, 1 m from the origin, at 1 m/s.
inline Keys random_cloud(Lab& lab) {
  Keys keys{{"world.step", 1e-3}};
  for (int i = 0; i < kCloudSize; ++i) {
    const Vec3 position = lab.direction(), velocity = lab.direction();
    keys = keys + point(cloud_name(i), lab.uniform(0.5, 2), position, velocity);
  }
  return keys;
}

/// Over one second: the size of the change in momentum, plus that in angular momentum.
inline double change_of_momenta(Simulation simulation) {
  Vec3 linear{}, angular{};
  const auto add = [&](double sign) {
    for (const SphereState& sphere : simulation.spheres()) {
      linear += (sign * sphere.mass) * vec(sphere.velocity);
      angular += (sign * sphere.mass) * cross(vec(sphere.position), vec(sphere.velocity));
    }
  };
  add(-1);
  simulation.advance_to(1);
  add(1);
  return length(linear) + length(angular);
}

}  // namespace trundle::proofs
