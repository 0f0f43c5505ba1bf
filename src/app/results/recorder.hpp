#pragma once

#include "app/results/checkpoints.hpp"
#include "app/results/frames.hpp"
#include "app/results/tables.hpp"
#include "trundle/simulation.hpp"

namespace trundle {

/// Moves a solver to the end of its scene, and writes rows, frames and checkpoints on the way.
class Recorder {
 public:
  /// The folder holds what the bookmark says, and no more.
  Recorder(const Model& model, Run& run, const std::filesystem::path& folder, const Fingerprint& scene,
           Bookmark bookmark);

  /// False if the callback ended the run early.
  bool run(const ProgressCallback& on_progress);
  void flush();
  /// On the clock, with those before the run was resumed.
  [[nodiscard]] double seconds() const;

 private:
  [[nodiscard]] bool is_done() const;
  [[nodiscard]] double next_row() const;
  [[nodiscard]] double next_frame() const;
  [[nodiscard]] bool is_due(double last, double next, bool at_end) const;
  void record(bool at_end);
  void save();

  const Model& model_;
  Run& run_;
  Bookmark bookmark_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  double earlier_seconds_, duration_, frame_interval_;
  Tables tables_;
  Frames frames_;
  Checkpoints checkpoints_;
};

}  // namespace trundle
