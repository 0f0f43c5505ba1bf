#pragma once

#include <chrono>
#include <string>

#include "trundle/studies.hpp"

namespace trundle::cli {

/// "42 s", "3 min 05 s", "2 h 10 min".
std::string duration_text(double seconds);

/// Shows a run's progress, rate and time left on standard error: in place on a terminal, and else in a line
/// now and then.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(const Progress& progress);
  void show(const StudyProgress& progress);
  void clear();
  [[nodiscard]] double seconds() const;

 private:
  /// Whether a line is due at this many seconds.
  bool takes_line(double now);
  void draw(const std::string& line);

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool on_terminal_, is_drawn_ = false;
  double next_line_ = 5;
  // The pace of late, since a run slows as its contacts grow in number.
  Progress last_;
  double last_seconds_ = 0, recent_seconds_ = 0, recent_steps_ = 0, recent_time_ = 0;
  std::optional<std::size_t> runs_at_start_;
};

}  // namespace trundle::cli
