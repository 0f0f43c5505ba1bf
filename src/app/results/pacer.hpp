#pragma once

#include <chrono>

#include "solvers/run.hpp"
#include "trundle/simulation.hpp"

namespace trundle {

/// Advances a solver in batches of steps, sized by the clock so that progress is told at an even pace.
/// The size of a batch changes no result.
class Pacer {
 public:
  Pacer(Run& run, double duration, const ProgressCallback& on_progress)
      : run_(run), duration_(duration), on_progress_(on_progress) {}

  /// False if the callback asks to stop.
  bool advance_to(double time, const std::function<void()>& after_batch = {});

 private:
  using Wall = std::chrono::steady_clock;

  Run& run_;
  double duration_;
  const ProgressCallback& on_progress_;
  std::uint64_t batch_ = 1;
  Wall::time_point told_ = Wall::now();
};

}  // namespace trundle
