// The sets of grains, and the ways in which grains enter and leave a run.
#pragma once

#include "collision/region.hpp"
#include "model/materials.hpp"
#include "model/sizes.hpp"
#include "model/time_window.hpp"

namespace trundle {

inline double sphere_volume(double radius) { return 4.0 / 3 * kPi * radius * radius * radius; }

/// The grains of one [grains] or [source] table, which have the ids from `first_id` to `last_id`.
struct GrainSet {
  std::string name;
  Origin origin;
  std::string file;
  std::uint64_t first_id = 0, last_id = 0;
};

/// The part of a mesh surface that has an inside, and the side of it on which a region's grains belong.
struct ClosedMesh {
  std::uint32_t surface;
  std::shared_ptr<const Mesh> mesh;
  Mesh::Side side;
};

/// Fills a region with grains, over time.
struct Source {
  std::size_t grain_set;  ///< Which holds its name and ids.
  Region region;
  Sizes sizes;
  MaterialIndex material;
  double density;  ///< A grain's mass over the volume of the sphere that holds it.
  double rate;     ///< In kg/s or in 1/s.
  bool by_mass;
  Vec3 velocity;
  TimeWindow period;
  std::optional<std::uint32_t> clump_shape;  ///< Among the model's, if the grains are clumps.
  std::vector<ClosedMesh> closed_meshes{};

  [[nodiscard]] double mass_of(double radius) const { return density * sphere_volume(radius); }
  /// What a grain counts toward the rate.
  [[nodiscard]] double amount_of(double radius) const { return by_mass ? mass_of(radius) : 1; }
};

/// Counts whatever has its centre in a region.
struct Outlet {
  std::string name;
  Region region;
  bool removes = true;  ///< If not, it counts each passer once.
};

}  // namespace trundle
