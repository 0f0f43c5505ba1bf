#pragma once

#include <map>

#include "core/math/random.hpp"
#include "state/body.hpp"
#include "state/particles.hpp"

namespace trundle {

struct SourceState {
  Random random;
  std::uint64_t count = 0;
  double amount = 0;          ///< Given so far, in the unit of the rate.
  Draw next;                  ///< Drawn, but not yet due.
  std::vector<Draw> waiting;  ///< Those that were due, and found no room. They descend.
  std::vector<double> drawn;  ///< The mass so far, by ingredient.
  double ready_time = 0;      ///< From then on it gives a batch when the lists are next made.
  double next_time = 0;       ///< By then it must.
  bool has_warned = false;
};

struct Tally {
  std::uint64_t count = 0;
  double mass = 0;
};

/// All that an outlet has counted so far.
struct OutletTally : Tally {
  std::vector<Tally> by_material;  ///< As far as the last that it has seen.
  /// The ids that have passed one which removes nothing: a bit for each, by the id over 64.
  std::map<std::uint64_t, std::uint64_t> passers;
};

/// The sources and outlets, in the model's order.
struct Flow {
  std::vector<SourceState> sources;
  std::vector<OutletTally> outlets;
  double next_scan = 0;  ///< The time by which the outlets must be looked in.
};

/// A grain or body that is in an outlet.
struct Catch {
  std::uint64_t id;
  double mass;
  std::uint32_t outlet;
  MaterialIndex material;
};

/// What one look in the outlets has found.
struct OutletScan {
  std::vector<Catch> catches;
  double energy = 0;  ///< What the grains take out of the ledger's balance.
  /// Of all that moves, inside or not. They set the time of the next look.
  double least_radius = kInfinity, top_speed_squared = 0;
  bool has_leavers = false;

  void include(const OutletScan& other);
};

/// Leaves out those that have passed their outlet before.
void count_catches(const Model& model, std::span<const Catch> catches, std::vector<OutletTally>& tallies);

/// The first that would remove what is at `point`, which lies in a periodic cell.
std::optional<std::uint32_t> outlet_that_takes(const Model& model, const Vec3& point);
/// True if an outlet would remove the grain that particle `i` belongs to.
bool is_in_outlet(const Model& model, const Particles& grains, std::size_t i);

/// The energy that the normal spring between two spheres had one step ago, when it was last looked at.
template <class Pair>
TRUNDLE_INLINE double energy_before_move(const Pair& pair, const PeriodicCell& cell, Sphere a, Sphere b,
                                         double elapsed) {
  a.position -= elapsed * a.motion.velocity;
  b.position -= elapsed * b.motion.velocity;
  return pair.energy(laws::reduced_radius(a.radius, b.radius), depth_between(cell, a, b));
}

/// Replaces `inside` by the indices of the particles whose grain is to be removed, ascending. The energy is
/// their own_energy alone.
OutletScan scan_outlets(const Model& model, const Particles& grains, double lag,
                        std::vector<std::uint32_t>& inside);
OutletScan scan_outlets(const Model& model, std::span<const Body> bodies, std::vector<std::uint32_t>& inside);

/// Stand-ins for all that the sources will bring: two each of the smallest and largest grains of each
/// ingredient.
Particles grains_to_come(const Model& model);

}  // namespace trundle
