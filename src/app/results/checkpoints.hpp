#pragma once

#include <chrono>

#include "app/results/bookmark.hpp"
#include "io/checkpoint/parts.hpp"
#include "io/document/fingerprint.hpp"
#include "io/formats/checkpoint_file.hpp"
#include "solvers/run.hpp"

namespace trundle {

inline constexpr const char* kCheckpointName = "checkpoint";

/// Writes a run's checkpoints. When they are written changes no result.
class Checkpoints {
 public:
  /// `time` is where the run stands.
  Checkpoints(const Model& model, std::filesystem::path folder, const Fingerprint& scene, double time);

  [[nodiscard]] bool is_due(double time) const;
  /// The tables must have been flushed. Brings the bookmark's `time` and `tables` up to date.
  void save(Bookmark& bookmark, Run& run);

 private:
  using Wall = std::chrono::steady_clock;

  void plan_next(double time, Wall::duration cost);
  void sync_results(const Bookmark& bookmark);

  std::optional<double> interval_;
  std::filesystem::path folder_;
  const Fingerprint& scene_;
  double next_time_ = kInfinity;
  Wall::time_point next_moment_;
  std::size_t synced_frame_files_ = 0;
};

/// A checkpoint from which a run can go on.
class SavedRun {
 public:
  /// Throws InputError, and changes nothing, if it is damaged, is of another scene, lies beyond this one's
  /// duration, or if the tables in the folder are not those that it belongs to.
  SavedRun(const Model& model, double step, const std::filesystem::path& folder, const Fingerprint& scene);

  [[nodiscard]] const Bookmark& bookmark() const { return bookmark_; }
  void restore(Run& run);

 private:
  CheckpointReader file_;
  Parts parts_;
  Bookmark bookmark_;
};

}  // namespace trundle
