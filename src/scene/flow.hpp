// The ways in which grains enter and leave a run.
#pragma once

#include "geometry/region.hpp"
#include "scene/grains.hpp"
#include "scene/period.hpp"
#include "scene/sizes.hpp"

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
  Period period;

  [[nodiscard]] double mass_of(double radius) const { return density * sphere_volume(radius); }
  /// What a grain counts toward the rate.
  [[nodiscard]] double amount_of(double radius) const { return by_mass ? mass_of(radius) : 1; }
  void add_grain(std::uint64_t id, const Vec3& position, double radius, Grains& grains) const;
};

/// Counts and removes whatever has its centre in a region.
struct Outlet {
  std::string name;
  Bounds region;
};

struct Model;

/// Stand-ins for all that the sources will bring: two each of their smallest and largest grains.
Grains grains_to_come(const Model& model);

}  // namespace trundle
