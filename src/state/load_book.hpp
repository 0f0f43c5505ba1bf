// The loads on surfaces, summed over time.
#pragma once

#include <utility>

#include "state/sphere.hpp"

namespace trundle {

/// What acts on a surface, or the integral of that over time.
struct SurfaceSum {
  Wrench<double> load;
  double power = 0;    ///< That the surface puts into what touches it.
  double rubbing = 0;  ///< That of its Spots.

  TRUNDLE_PORTABLE void include(const SurfaceSum& other, double factor = 1) {
    load.include({factor * other.load.force, factor * other.load.torque});
    power += factor * other.power;
    rubbing += factor * other.rubbing;
  }
};

/// The same for a triangle: the normal force, the size of the tangential force, and laws::rubbing.
struct TriangleSum {
  double pressing = 0, shearing = 0, rubbing = 0;

  void include(const TriangleSum& other, double factor = 1) {
    *this = {pressing + factor * other.pressing, shearing + factor * other.shearing,
             rubbing + factor * other.rubbing};
  }
};

/// A contact on a surface that has a map.
struct Spot {
  static constexpr std::uint32_t kUnknown = UINT32_MAX;

  std::uint32_t surface = kUnknown;
  std::uint32_t triangle = kUnknown;  ///< Until `find_triangles` has looked for it.
  Vec3 point{};                       ///< In the surface's frame.
  TriangleSum sum;
};

/// The loads of an instant, or the impulses of a short time.
struct LoadSample {
  std::vector<SurfaceSum> surfaces;  ///< One for each, or none.
  std::vector<Spot> spots;

  void include(const LoadSample& other);
};

/// Gives each spot that has none the nearest triangle of its surface's map.
void find_triangles(const Measures& measures, std::span<Spot> spots);

struct LoadSums {
  std::vector<SurfaceSum> surfaces;
  std::vector<std::vector<TriangleSum>> triangles;  ///< By surface; empty if they are not wanted.

  /// All 0.
  static LoadSums of(const Model& model, bool with_triangles);

  void add(std::span<const SurfaceSum> more, double factor);
  void add(std::span<const Spot> spots, double factor);
  void add(const LoadSample& sample, double factor = 1) {
    add(sample.surfaces, factor);
    add(sample.spots, factor);
  }
};

/// The sums run from the start, so that whoever takes a mean changes nothing.
struct LoadBook {
  LoadSums sums;
  /// The grains' loads are looked at every few steps, and hold until the next look. The sums lack what this
  /// sample has given since these times.
  LoadSample held;
  double surfaces_since = 0, spots_since = 0;
  std::uint64_t next_look = 0, next_spots = 0;  ///< Counts of steps.
  /// Under a solver that shows a time within its coming step, the impulses up to that time. The solver makes
  /// them again on resuming.
  LoadSample ahead;

  /// Call when the run goes on from that time.
  void keep_ahead() { sums.add(std::exchange(ahead, {})); }
};

}  // namespace trundle
