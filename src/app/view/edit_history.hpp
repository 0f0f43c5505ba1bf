#pragma once

#include <deque>

#include "app/view/live_run.hpp"

namespace trundle::view {

/// What Undo goes back to.
class EditHistory {
 public:
  /// `what` completes "Undo ...".
  void add(std::string what, LiveRun::Moment before);
  /// Of the last edit, if there is one.
  [[nodiscard]] std::optional<std::string> last() const;
  void undo(LiveRun& run);
  /// After a reset, an undo must not lead back into the run that was left.
  void forget_runs();

 private:
  struct Entry {
    std::string what;
    LiveRun::Moment before;
  };
  std::deque<Entry> entries_;  // The latest first.
};

}  // namespace trundle::view
