#pragma once

#include "core/math/random.hpp"
#include "state/body.hpp"
#include "state/particles.hpp"

namespace trundle {

struct SourceState {
  Random random;
  std::uint64_t count = 0;
  double amount = 0;            ///< Given so far, in the unit of the rate.
  double next_radius = 0;       ///< Drawn, but not yet due.
  std::vector<double> waiting;  ///< Radii that were due, and found no room. They descend.
  double ready_time = 0;        ///< From then on it gives a batch when the lists are next made.
  double next_time = 0;         ///< By then it must.
  bool has_warned = false;
};

/// All that an outlet has taken so far.
struct OutletTally {
  std::uint64_t count = 0;
  double mass = 0;
};

/// The sources and outlets, in the model's order.
struct Flow {
  std::vector<SourceState> sources;
  std::vector<OutletTally> outlets;
  double next_scan = 0;  ///< The time by which the outlets must be looked in.
};

/// What one look in the outlets has found.
struct OutletScan {
  std::vector<OutletTally> tallies;  ///< By outlet.
  double energy = 0;                 ///< What the grains take out of the ledger's balance.
  /// Of all that moves, inside or not. They set the time of the next look.
  double least_radius = kInfinity, top_speed_squared = 0;

  [[nodiscard]] bool empty() const;
  void include(const OutletScan& other);
};

void add_tallies(std::span<const OutletTally> more, std::vector<OutletTally>& sums);

/// Of the grain that particle `i` belongs to.
bool is_in_outlet(const Model& model, const Particles& grains, std::size_t i);

/// The energy that the normal spring between two spheres had one step ago, when it was last looked at.
template <class Pair>
TRUNDLE_INLINE double energy_before_move(const Pair& pair, const PeriodicCell& cell, Sphere a, Sphere b,
                                         double elapsed) {
  a.position -= elapsed * a.motion.velocity;
  b.position -= elapsed * b.motion.velocity;
  return pair.energy(laws::reduced_radius(a.radius, b.radius), depth_between(cell, a, b));
}

/// Replaces `inside` by the indices of the particles whose grain is in an outlet, ascending. The energy is
/// their own_energy alone.
OutletScan scan_outlets(const Model& model, const Particles& grains, double lag,
                        std::vector<std::uint32_t>& inside);
OutletScan scan_outlets(const Model& model, std::span<const Body> bodies, std::vector<std::uint32_t>& inside);

/// Stand-ins for all that the sources will bring: two each of their smallest and largest grains.
Particles grains_to_come(const Model& model);

}  // namespace trundle
