// A checked scene, in SI: the Model, which no step changes, and the Start, from which a solver makes its
// state.
#pragma once

#include <filesystem>

#include "model/flow.hpp"
#include "model/forces.hpp"
#include "model/gait.hpp"
#include "model/surface.hpp"
#include "model/world.hpp"
#include "state/body.hpp"
#include "state/particles.hpp"

namespace trundle {

struct Model {
  World world;
  OutputPlan output;
  lang::Library library;
  Materials materials;
  std::vector<Surface> surfaces;
  std::vector<GrainSet> grain_sets;
  std::vector<Source> sources;
  std::vector<Outlet> outlets;
  Forces forces;
  std::vector<Gait> gaits;
  std::vector<std::filesystem::path> input_files;

  [[nodiscard]] const GrainSet& set_of_grain(std::uint64_t id) const;
  /// The first set of grains that `on` takes in, or null.
  [[nodiscard]] const GrainSet* grains_among(const Selection& on) const {
    for (const GrainSet& set : grain_sets) {
      if (set.first_id <= set.last_id && on.has(set.first_id)) return &set;
    }
    return nullptr;
  }
  /// As results and messages call it: "bed.17".
  [[nodiscard]] std::string grain_name(std::uint64_t id) const {
    return set_of_grain(id).name + "." + std::to_string(id);
  }
};

struct Start {
  std::vector<Body> balls;
  Particles grains;
  std::uint64_t last_id = 0;  ///< The highest of any sphere.
  double step = 0;
  std::vector<std::string> warnings;
};

struct Setup {
  Model model;
  Start start;
};

inline const GrainSet& Model::set_of_grain(std::uint64_t id) const {
  const GrainSet* set = grain_sets.data();
  while (id > set->last_id || id < set->first_id) ++set;
  return *set;
}

}  // namespace trundle
