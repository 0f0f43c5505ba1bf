// What a CpuBackend is told when it shares a run with other processes. Its grains then include ghosts:
// copies of the others' grains, which push on its own, but which it neither moves nor counts. Both sides of a
// border work out the contacts across it.
#pragma once

#include "state/particle_records.hpp"

namespace trundle {

/// One row of the columns of Grains, as far as a step changes it.
struct GhostState {
  Quad<double> position, velocity, spin;
};

/// A change of grains. One that leaves and comes again, as a ghost or no longer as one, keeps its contacts.
struct Regrouping {
  std::vector<std::uint32_t> leaving;  ///< Ascending. All ghosts are among them.
  Particles coming;
  std::size_t ghosts = 0;  ///< So many at the end of `coming`.
  /// The contacts of the others that come, each once.
  std::vector<StoredPair> pairs;
  std::vector<StoredTouches> touches;
};

}  // namespace trundle
