// The ways in which grains enter and leave a run.
#pragma once

#include "collision/region.hpp"
#include "model/sizes.hpp"
#include "model/time_window.hpp"
#include "state/particles.hpp"

namespace trundle {

/// Fills a region with grains, over time.
struct Source {
  std::size_t grain_set;  ///< Which holds its name and ids.
  Region region;
  Sizes sizes;
  MaterialIndex material;
  double density;
  double rate;  ///< In kg/s or in 1/s.
  bool by_mass;
  Vec3 velocity;
  TimeWindow period;

  [[nodiscard]] double mass_of(double radius) const { return density * sphere_volume(radius); }
  /// What a grain counts toward the rate.
  [[nodiscard]] double amount_of(double radius) const { return by_mass ? mass_of(radius) : 1; }
  void add_grain(std::uint64_t id, const Vec3& position, double radius, Particles& grains) const;
};

/// Counts and removes whatever has its centre in a region.
struct Outlet {
  std::string name;
  Bounds region;
};

struct Model;

/// Stand-ins for all that the sources will bring: two each of their smallest and largest grains.
Particles grains_to_come(const Model& model);

}  // namespace trundle
