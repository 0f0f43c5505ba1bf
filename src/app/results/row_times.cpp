#include "app/results/row_times.hpp"

namespace trundle {
namespace {

// 1, 2 or 5 times a power of ten.
double round_below(double time) {
  const double power = std::pow(10, std::floor(std::log10(time) + 1e-9)), digit = time / power + 1e-9;
  return power * (digit >= 5 ? 5 : digit >= 2 ? 2 : 1);
}

}  // namespace

double due_after(const Run& run, double last, double interval) {
  if (interval <= 0) return kInfinity;
  const double reached = max(0.0, last) + run.slack();
  double count = std::floor(reached / interval) + 1;
  while (count * interval <= reached && count < 0x1p52) ++count;
  return count * interval;
}

// A run until rest may end at any time, so its default rows lie no further apart than a fiftieth of the time
// so far.
double next_row_time(const Run& run, double last) {
  const Model& model = run.model();
  if (model.output.every) return due_after(run, last, max(*model.output.every, run.uncut_tick()));
  const double interval = *model.world.duration / 200;
  if (!model.world.until_rest) return due_after(run, last, interval);
  return due_after(run, last, min(interval, round_below(max(last / 50, 1e-4))));
}

double reachable_time(const Run& run, double wanted, double end) {
  if (wanted > end * (1 - 1e-12)) wanted = end;
  // An interval that is lost in the rounding of the time must not hold the run where it is.
  return run.has_reached(wanted) ? min(end, time_of(run) + run.state().clock.tick()) : wanted;
}

}  // namespace trundle
