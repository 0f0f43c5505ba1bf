#pragma once

#include "backends/particle_backend.hpp"

namespace trundle {

/// Outlets are looked in whenever the lists are made, since removing particles then costs nothing more. In
/// between they are looked in only if something might else pass through one unseen.
inline bool outlets_are_due(const State& state) {
  return !state.flow.outlets.empty() && state.clock.has_reached(state.flow.next_scan);
}

struct Leavers {
  bool has_particles = false;         ///< The backend's next `exchange` removes them.
  std::vector<std::uint32_t> bodies;  ///< For the caller to remove.
};

/// Counts what is in the outlets, books the energy of the grains among it, and plans the next look.
Leavers look_in_outlets(const Model& model, State& state, ParticleBackend& particles);

}  // namespace trundle
