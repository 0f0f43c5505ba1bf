#pragma once

#include "backends/mpi/team.hpp"
#include "solvers/steps/grain_engine.hpp"

namespace trundle::mpi {

/// How the ranks stand, as rank 0 knows it.
struct Standing {
  /// They are in the midst of an order. If an error has left them so, they can only be aborted.
  bool are_busy = false;
  bool is_interrupted = false;  ///< Another rank has had a signal.
  std::string description;      ///< Of how the grains are shared.
};

/// On rank 0, while the others `serve`. `grains` are this rank's.
std::unique_ptr<ParticleBackend> make_engine(Team& team, Standing& standing, const Model& model,
                                             Particles grains, const Workers& workers);

/// On the other ranks. Returns when rank 0 broadcasts an empty order.
void serve(Team& team, const Model& model, Particles grains, const Workers& workers);

}  // namespace trundle::mpi
