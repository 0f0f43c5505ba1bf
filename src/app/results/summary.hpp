#pragma once

#include "solvers/run.hpp"

namespace trundle {

struct Outcome {
  std::string status;  ///< "done", "interrupted" or "failed".
  double seconds = 0;
  std::vector<std::string> warnings;
  std::string error;
};

/// summary.json.
void write_summary(const std::filesystem::path& folder, const Model& model, const RunView& run,
                   const Outcome& outcome);

}  // namespace trundle
