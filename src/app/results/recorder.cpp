#include "app/results/recorder.hpp"

#include "app/results/pacer.hpp"

namespace trundle {
namespace {

// 1, 2 or 5 times a power of ten.
double round_below(double time) {
  const double power = std::pow(10, std::floor(std::log10(time) + 1e-9)), digit = time / power + 1e-9;
  return power * (digit >= 5 ? 5 : digit >= 2 ? 2 : 1);
}

}  // namespace

Recorder::Recorder(const Model& model, Run& run, const std::filesystem::path& folder,
                   const Fingerprint& scene, Bookmark bookmark)
    : model_(model),
      run_(run),
      bookmark_(std::move(bookmark)),
      earlier_seconds_(bookmark_.seconds),
      duration_(*model.world.duration),
      row_interval_(model.output.every.value_or(duration_ / 200)),
      frame_interval_(model.output.frames > 1 ? duration_ / static_cast<double>(model.output.frames - 1) : 0),
      tables_(run, folder, bookmark_),
      frames_(model, folder, bookmark_),
      checkpoints_(model, folder, scene, time_of(run)) {}

bool Recorder::run(const ProgressCallback& on_progress) {
  Pacer pacer(run_, duration_, on_progress);
  const auto after_batch = [&] {
    tables_.add_impacts(run_.take_impacts());
    if (checkpoints_.is_due(time_of(run_)) && !is_done()) save();
  };
  bool goes_on = true;
  while (goes_on && !is_done()) {
    record(false);
    double target = min(next_row(), next_frame());
    if (target > duration_ * (1 - 1e-12)) target = duration_;
    // An interval that is lost in the rounding of the time must not hold the run where it is.
    if (run_.has_reached(target)) target = min(duration_, time_of(run_) + run_.state().clock.tick());
    goes_on = pacer.advance_to(target, after_batch);
  }
  // Before the last row and frame, which a run that goes on from here would not have.
  save();
  record(true);
  flush();
  return goes_on || is_done();
}

double Recorder::seconds() const {
  return earlier_seconds_ + std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

bool Recorder::is_done() const { return run_.has_reached(duration_) || run_.has_ended_at_rest(); }

// Things are written at the start, at each multiple of an interval as nearly as the run can, and at the end.
double Recorder::due_after(double last, double interval) const {
  if (interval <= 0) return kInfinity;
  const double reached = max(0.0, last) + run_.slack();
  double count = std::floor(reached / interval) + 1;
  while (count * interval <= reached && count < 0x1p52) ++count;
  return count * interval;
}

// A run until rest may end at any time, so its default rows lie no further apart than a fiftieth of the time
// so far.
double Recorder::next_row() const {
  const double last = bookmark_.last_row;
  if (model_.output.every) return due_after(last, max(row_interval_, run_.uncut_tick()));
  if (!model_.world.until_rest) return due_after(last, row_interval_);
  return due_after(last, min(row_interval_, round_below(max(last / 50, 1e-4))));
}

// With no duration to spread them over, frames go with the cube of their number, so a short run has many.
double Recorder::next_frame() const {
  if (!model_.world.is_open_ended || frame_interval_ == 0)
    return due_after(bookmark_.last_frame, frame_interval_);
  const auto gaps = static_cast<double>(model_.output.frames - 1);
  const double reached = max(0.0, bookmark_.last_frame + run_.slack()) / duration_;
  return duration_ * std::pow((std::floor(gaps * std::cbrt(reached) * (1 + 1e-12)) + 1) / gaps, 3);
}

bool Recorder::is_due(double last, double next, bool at_end) const {
  return time_of(run_) != last && (at_end || last < 0 || run_.has_reached(next));
}

void Recorder::record(bool at_end) {
  if (is_due(bookmark_.last_row, next_row(), at_end)) {
    bookmark_.last_row = time_of(run_);
    tables_.add_rows(run_);
  }
  if (model_.output.frames > (at_end ? 0 : 1) && is_due(bookmark_.last_frame, next_frame(), at_end)) {
    bookmark_.last_frame = time_of(run_);
    frames_.add(run_);
  }
}

void Recorder::flush() {
  tables_.flush();
  frames_.flush();
}

void Recorder::save() {
  flush();
  bookmark_.seconds = seconds();
  checkpoints_.save(bookmark_, run_);
}

}  // namespace trundle
