#pragma once

#include "solvers/solver.hpp"

namespace trundle {

struct Outcome {
  std::string status;  ///< "done", "interrupted" or "failed".
  double seconds = 0;
  std::vector<std::string> warnings;
  std::string error;
};

/// summary.json.
void write_summary(const std::filesystem::path& folder, const Model& model, const Solver& solver,
                   const Outcome& outcome);

}  // namespace trundle
