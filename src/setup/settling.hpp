// Packs grains densely into a region, and lets them come to rest there, before a run begins.
//
// They are placed small, and grow until they have their sizes. They then sink under a gravity that presses
// them a hundredth of a radius into one another, which is eased off in stages, so that stiff grains take
// little longer than soft ones. All of this is without friction: the packing is then dense, and it stays at
// rest in a run whose contacts start with no friction forces. Motion is stopped at each peak of the kinetic
// energy (Cundall's kinetic damping).
#pragma once

#include "systems/fill.hpp"

namespace trundle {

struct Packing {
  const Region& region;
  const Mix& mix;
  std::span<const Draw> draws;  ///< They descend.
  std::optional<std::uint32_t> clump_shape;
  Origin origin;  ///< Of the amount, which is blamed if they do not fit.
};

/// The grains, in the order of the draws. The region's faces hold them, and all that is present stands still.
std::vector<Grain> settle(const Packing& packing, const Model& model, const Present& present, Random& random);

}  // namespace trundle
