#include "app/results/recorder.hpp"

#include "app/results/pacer.hpp"

namespace trundle {

Recorder::Recorder(const Model& model, Run& run, const std::filesystem::path& folder,
                   const Fingerprint& scene, Bookmark bookmark)
    : model_(model),
      run_(run),
      bookmark_(std::move(bookmark)),
      earlier_seconds_(bookmark_.seconds),
      duration_(*model.world.duration),
      row_interval_(model.output.every.value_or(duration_ / 200)),
      frame_interval_(model.output.frames > 1 ? duration_ / static_cast<double>(model.output.frames - 1) : 0),
      tables_(model, folder, bookmark_),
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
    double target =
        min(due_after(bookmark_.last_row, row_interval_), due_after(bookmark_.last_frame, frame_interval_));
    if (target > duration_ * (1 - 1e-12)) target = duration_;
    // An interval that is lost in the rounding of the time must not hold the run where it is.
    if (run_.has_reached(target)) target = time_of(run_) + run_.state().clock.tick();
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

bool Recorder::is_done() const {
  return run_.has_reached(duration_) || (model_.world.until_rest && run_.at_rest());
}

// Things are written at the start, at the step nearest each multiple of an interval, and at the end.
double Recorder::due_after(double last, double interval) const {
  if (interval <= 0) return kInfinity;
  const double reached = last + 0.5 * run_.state().clock.tick();
  double count = std::floor(reached / interval) + 1;
  while (count * interval <= reached && count < 0x1p52) ++count;
  return count * interval;
}

bool Recorder::is_due(double last, double interval, bool at_end) const {
  return time_of(run_) != last && (at_end || last < 0 || run_.has_reached(due_after(last, interval)));
}

void Recorder::record(bool at_end) {
  if (is_due(bookmark_.last_row, row_interval_, at_end)) {
    bookmark_.last_row = time_of(run_);
    tables_.add_rows(run_);
  }
  if (model_.output.frames > (at_end ? 0 : 1) && is_due(bookmark_.last_frame, frame_interval_, at_end)) {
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
