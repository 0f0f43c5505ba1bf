#pragma once

#include <chrono>

#include "app/studies/study_folder.hpp"

namespace trundle::studies {

/// The outcomes of some cases. Those that have not ended have none.
using Outcomes = std::vector<std::optional<Outcome>>;

/// Runs cases side by side, and takes from the folder those that have been run before.
class Study {
 public:
  /// `question` has what the keys' values and the data are, and `files` are read besides those of the case
  /// that was last checked. `total` is the number of runs, or 0 if that is not known.
  Study(const Cases& cases, Readings readings, const StudyOptions& options, Fingerprint question,
        std::vector<std::filesystem::path> files, std::size_t total);

  /// Calls `show` now and then with the outcomes so far.
  Outcomes run(const std::vector<Case>& batch, const std::function<void(const Outcomes&)>& show = {});

  /// The caller's function has asked to stop.
  [[nodiscard]] bool is_stopped() const { return stops_; }
  [[nodiscard]] std::size_t reused() const { return reused_; }
  [[nodiscard]] const Readings& readings() const { return readings_; }
  /// Null if nothing is to be written.
  [[nodiscard]] const StudyFolder* folder() const { return folder_ ? &*folder_ : nullptr; }

 private:
  using Wall = std::chrono::steady_clock;

  void tell_progress();

  const Cases& cases_;
  Readings readings_;
  const StudyOptions& options_;
  unsigned threads_;
  std::optional<StudyFolder> folder_;
  std::size_t total_, reused_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> stops_ = false;
  Wall::time_point told_ = Wall::now();
};

}  // namespace trundle::studies
