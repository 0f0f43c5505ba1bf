#pragma once

#include "io/document/document.hpp"
#include "solvers/run.hpp"

namespace trundle {

/// Empty in the library. The command's program for MPI puts here what reads a scene in place of `read_setup`,
/// and gives the hardware an engine that shares the grains among the ranks.
inline std::function<Setup(const Document&, Hardware&)> set_up_shared_run;

}  // namespace trundle
