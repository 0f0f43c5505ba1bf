// The sets of grains, and the ways in which grains enter and leave a run.
#pragma once

#include "collision/region.hpp"
#include "model/integral.hpp"
#include "model/mix.hpp"
#include "model/time_window.hpp"

namespace trundle {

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
  Mix mix;
  Amount amount;  ///< Whose rate is in kg/s or in 1/s.
  bool by_mass;
  Vec3 velocity;
  TimeWindow period;
  std::optional<std::uint32_t> clump_shape;  ///< Among the model's, if the grains are clumps.
  std::vector<ClosedMesh> closed_meshes{};

  [[nodiscard]] double mass_of(const Draw& draw) const {
    return mix.ingredients[draw.ingredient].mass_of(draw.radius);
  }
  /// What a grain counts toward the rate, and the same for the mean grain and the largest.
  [[nodiscard]] double amount_of(const Draw& draw) const { return by_mass ? mass_of(draw) : 1; }
  [[nodiscard]] double mean_amount() const { return by_mass ? mix.mean_mass() : 1; }
  [[nodiscard]] double most_amount() const { return by_mass ? mix.most_mass() : 1; }
  /// Of the spheres that hold a unit of the amount.
  [[nodiscard]] double unit_volume() const { return by_mass ? mix.specific_volume() : mix.mean_volume(); }
  /// What it should have given by then.
  [[nodiscard]] double owed_at(double time) const {
    const Schedule<double>& rate = amount.rate();
    time = max(period.from, min(time, period.until));
    return rate.is_constant() ? rate.at(0) * (time - period.from) : amount.at(time) - amount.at(period.from);
  }
};

/// Counts whatever has its centre in a region.
struct Outlet {
  std::string name;
  Region region;
  bool removes = true;  ///< If not, it counts each passer once.
};

}  // namespace trundle
