#pragma once

#include "core/math/random.hpp"
#include "state/body.hpp"
#include "state/particles.hpp"

namespace trundle {

/// What a scene holds at some time.
struct Present {
  double time;
  std::span<const Body> bodies;
  const Particles& grains;
  std::span<const Quad<double>> others{};    ///< Centres and radii of spheres that are about to join them.
  std::span<const SurfaceMotion> motions{};  ///< Of the surfaces, if they may differ from the model's.
};

/// Where the centre of a sphere may be, if it lies wholly in `box` or crosses a periodic face that the box
/// spans.
std::optional<Bounds> room_for_centre(const Bounds& box, const PeriodicCell& cell, double radius);

/// Places spheres of the given radii, which must descend, at random in a region. Each lies wholly inside,
/// though it may cross a periodic face, touches nothing and is on the right side of each closed mesh. Returns
/// fewer centres than radii if the region fills up.
std::vector<Vec3> fill_region(const Region& region, std::span<const double> radii, const Model& model,
                              const Present& present, Random& random);
/// For a region that is filled again and again: with what `find_closed_meshes` found.
std::vector<Vec3> fill_region(const Region& region, std::span<const ClosedMesh> closed_meshes,
                              std::span<const double> radii, const Model& model, const Present& present,
                              Random& random);

}  // namespace trundle
