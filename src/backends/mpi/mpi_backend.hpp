#pragma once

#include "backends/mpi/team.hpp"
#include "backends/particle_backend.hpp"

namespace trundle::mpi {

/// How the ranks stand, as rank 0 knows it.
struct Standing {
  /// They are in the midst of an order. If an error has left them so, they can only be aborted.
  bool are_busy = false;
  bool is_interrupted = false;  ///< Another rank has had a signal.
  std::string description;      ///< Of how the grains are shared.
};

/// On rank 0, while the others `serve`. It takes this rank's grains out of the State.
std::unique_ptr<ParticleBackend> make_backend(Team& team, Standing& standing, const Model& model,
                                              State& state, const Workers& workers);

/// On the other ranks. Returns when rank 0 broadcasts an empty order.
void serve(Team& team, const Model& model, Particles grains, const Workers& workers);

}  // namespace trundle::mpi
