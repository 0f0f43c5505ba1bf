#pragma once

#include <exception>

#include "io/document/fingerprint.hpp"
#include "solvers/run.hpp"
#include "trundle/simulation.hpp"

namespace trundle {

struct RunOrder {
  std::filesystem::path folder;
  Fingerprint scene;
  bool resumes = false;  ///< From the folder's checkpoint, if the run there got as far as one.
  EarlierResults earlier = EarlierResults::kKeep;
  std::filesystem::path scene_file;  ///< Empty for a scene that a program has built.
  /// What was thrown when the first forces were found. The run then records that, and throws it again.
  std::exception_ptr failure;
};

/// The solver's warnings, and at the end of a run until rest what fell off or still moves.
std::vector<std::string> run_warnings(const Run& run);

/// Runs to the scene's duration and writes all results. False if the callback ended the run early.
bool run_to_folder(Run& run, const RunOrder& order, const ProgressCallback& on_progress);

}  // namespace trundle
