#include "results/run.hpp"

#include <fmt/core.h>

#include "report/report.hpp"
#include "results/frames.hpp"
#include "results/results_folder.hpp"
#include "results/summary.hpp"
#include "results/tables.hpp"

namespace trundle {
namespace {

// The times at which something is written: multiples of an interval, each at its nearest step, and the end.
class Schedule {
 public:
  explicit Schedule(double interval) : interval_(interval > 0 ? interval : kInfinity) {}

  [[nodiscard]] double next() const { return next_; }

  // True, once, for a state that is due.
  bool take(const Solver& solver, bool at_end) {
    const double reached = solver.time() + 0.5 * solver.step();
    if (solver.time() == last_ || (!at_end && reached < next_)) return false;
    last_ = solver.time();
    double count = std::floor(reached / interval_);
    do next_ = ++count * interval_;
    while (next_ <= reached && count < 0x1p52);
    return true;
  }

 private:
  double interval_, next_ = 0, last_ = -1;
};

class Recorder {
 public:
  Recorder(const Model& model, Solver& solver, const std::filesystem::path& folder)
      : model_(model),
        solver_(solver),
        duration_(*model.world.duration),
        tables_(model, folder),
        frames_(model, folder),
        row_times_(model.output.every.value_or(duration_ / 200)),
        frame_times_(model.output.frames > 1 ? duration_ / static_cast<double>(model.output.frames - 1) : 0) {
  }

  bool run(const ProgressCallback& on_progress) {
    Pacer pacer(solver_, duration_, on_progress);
    bool goes_on = true;
    while (goes_on && !is_done()) {
      record(false);
      const double next_frame = model_.output.frames > 1 ? frame_times_.next() : kInfinity;
      double target = min(row_times_.next(), next_frame);
      if (target > duration_ * (1 - 1e-12)) target = duration_;
      // An interval that is lost in the rounding of the time must not hold the run where it is.
      if (std::round((target - solver_.time()) / solver_.step()) < 1)
        target = solver_.time() + solver_.step();
      goes_on = pacer.advance_to(target, [&] { tables_.add_impacts(solver_.take_impacts()); });
    }
    record(true);
    return goes_on;
  }

  void flush() { tables_.flush(); }

 private:
  [[nodiscard]] bool is_done() const {
    return solver_.time() + 0.5 * solver_.step() >= duration_ ||
           (model_.world.until_rest && solver_.at_rest());
  }

  void record(bool at_end) {
    if (row_times_.take(solver_, at_end)) tables_.add_rows(solver_);
    const bool wants_frame = model_.output.frames > (at_end ? 0 : 1);
    if (wants_frame && frame_times_.take(solver_, at_end)) frames_.add(solver_);
  }

  const Model& model_;
  Solver& solver_;
  double duration_;
  Tables tables_;
  Frames frames_;
  Schedule row_times_, frame_times_;
};

}  // namespace

bool Pacer::advance_to(double time, const std::function<void()>& after_batch) {
  using namespace std::chrono_literals;
  for (bool arrived = false; !arrived;) {
    const Wall::time_point began = Wall::now();
    arrived = solver_.advance(time, batch_);
    if (after_batch) after_batch();
    const Wall::time_point now = Wall::now();
    if (!arrived && now - began < 10ms) batch_ *= 2;
    if (now - began > 40ms) batch_ = std::max<std::uint64_t>(1, batch_ / 2);
    if (!on_progress_ || now - told_ < 80ms) continue;
    told_ = now;
    if (!on_progress_({solver_.time(), duration_, solver_.steps(), solver_.sphere_count()})) return false;
  }
  return true;
}

std::vector<std::string> run_warnings(const Model& model, const Solver& solver) {
  std::vector<std::string> warnings = solver.warnings();
  const World& world = model.world;
  if (world.until_rest && solver.time() + 0.5 * solver.step() >= *world.duration && !solver.at_rest()) {
    warnings.push_back(world.origin.message(fmt::format(
        "not at rest when the duration of {} ended; lengthen it, or see that rolling_friction is above 0",
        si_text(*world.duration, dim::kTime))));
  }
  return warnings;
}

bool run_to_folder(const Model& model, Solver& solver, const std::filesystem::path& folder,
                   const ProgressCallback& on_progress) {
  if (!model.world.duration) model.world.origin.refuse("needs a 'duration', as in duration = \"2 s\"");
  const auto began = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  const ResultsFolder claim(folder, model.input_files);
  write_scene_file(folder, model, solver);
  Recorder recorder(model, solver, folder);
  bool finished = false;
  try {
    finished = recorder.run(on_progress);
    recorder.flush();
  } catch (const RunError& error) {
    try {
      write_summary(folder, model, solver, {"failed", seconds(), solver.warnings(), error.what()});
      recorder.flush();
      write_report(folder);
    } catch (const RunError&) {
      throw error;  // The first failure says more, and a full disk is the likely cause of both.
    }
    throw;
  }
  write_final_spheres(folder, model, solver);
  write_summary(folder, model, solver,
                {finished ? "done" : "interrupted", seconds(), run_warnings(model, solver)});
  write_report(folder);
  return finished;
}

}  // namespace trundle
