// A checked scene, in SI: all that no step changes.
#pragma once

#include <filesystem>

#include "model/clump_shape.hpp"
#include "model/flow.hpp"
#include "model/forces.hpp"
#include "model/gait.hpp"
#include "model/joint.hpp"
#include "model/measures.hpp"
#include "model/surface.hpp"
#include "model/world.hpp"

namespace trundle {

// A particle is a spherical grain, or one part of a clump. A part's id holds its clump's and its own number.
inline constexpr std::uint64_t kPartFlag = std::uint64_t{1} << 63, kLargestClumpId = (kPartFlag >> 8) - 1;
constexpr bool is_part(std::uint64_t particle_id) { return (particle_id & kPartFlag) != 0; }
constexpr std::uint64_t part_id(std::uint64_t clump_id, std::uint64_t number) {
  return kPartFlag | clump_id << 8 | number;
}
constexpr std::uint32_t part_number(std::uint64_t particle_id) { return particle_id & 0xFF; }
constexpr std::uint64_t grain_id(std::uint64_t particle_id) {
  return is_part(particle_id) ? (particle_id ^ kPartFlag) >> 8 : particle_id;
}

struct Model {
  World world;
  OutputPlan output;
  lang::Library library;
  Materials materials;
  std::vector<Surface> surfaces;
  std::vector<GrainSet> grain_sets;
  std::vector<ClumpShape> clump_shapes;
  std::vector<Source> sources;
  std::vector<Outlet> outlets;
  Forces forces;
  Joints joints;
  std::vector<Gait> gaits;
  std::vector<std::filesystem::path> input_files;
  Measures measures;

  [[nodiscard]] const GrainSet& set_of_grain(std::uint64_t particle_id) const;
  /// The first set of grains that `on` takes in, or null.
  [[nodiscard]] const GrainSet* grains_among(const Selection& on) const {
    for (const GrainSet& set : grain_sets) {
      if (set.first_id <= set.last_id && on.has(set.first_id)) return &set;
    }
    return nullptr;
  }
  /// As results and messages call it: "bed.17".
  [[nodiscard]] std::string grain_name(std::uint64_t particle_id) const {
    const std::uint64_t id = grain_id(particle_id);
    return set_of_grain(id).name + "." + std::to_string(id);
  }
};

inline const GrainSet& Model::set_of_grain(std::uint64_t particle_id) const {
  const std::uint64_t id = grain_id(particle_id);
  const GrainSet* set = grain_sets.data();
  while (id > set->last_id || id < set->first_id) ++set;
  return *set;
}

}  // namespace trundle
