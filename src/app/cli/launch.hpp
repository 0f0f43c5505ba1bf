// How the command is started. `trundle` has one version of these functions, which needs no MPI, and
// `trundle-mpi` has another.
#pragma once

#include <functional>
#include <string>

namespace trundle::cli {

/// Calls `command` in one process, however many a launcher such as mpirun has started. Returns the exit
/// status.
int launch(int argc, char** argv, const std::function<int()>& command);

bool is_other_rank_interrupted();
/// Lines that tell how a run was shared among ranks, if it was.
std::string describe_ranks();

}  // namespace trundle::cli
