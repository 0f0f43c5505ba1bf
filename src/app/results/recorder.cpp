#include "app/results/recorder.hpp"

#include "app/results/pacer.hpp"
#include "app/results/row_times.hpp"

namespace trundle {
Recorder::Recorder(const Model& model, Run& run, const std::filesystem::path& folder,
                   const Fingerprint& scene, Bookmark bookmark)
    : model_(model),
      run_(run),
      bookmark_(std::move(bookmark)),
      earlier_seconds_(bookmark_.seconds),
      duration_(*model.world.duration),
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
    goes_on = pacer.advance_to(reachable_time(run_, min(next_row(), next_frame()), duration_), after_batch);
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

double Recorder::next_row() const { return next_row_time(run_, bookmark_.last_row); }

// With no duration to spread them over, frames go with the cube of their number, so a short run has many.
double Recorder::next_frame() const {
  if (!model_.world.is_open_ended || frame_interval_ == 0)
    return due_after(run_, bookmark_.last_frame, frame_interval_);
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
