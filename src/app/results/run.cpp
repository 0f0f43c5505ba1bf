#include "app/results/run.hpp"

#include <fmt/format.h>

#include "app/report/report.hpp"
#include "app/results/earlier_run.hpp"
#include "app/results/recorder.hpp"
#include "app/results/results_folder.hpp"
#include "app/results/summary.hpp"
#include "systems/overlap_report.hpp"
#include "systems/rest.hpp"
#include "systems/sources.hpp"

namespace trundle {
namespace {

bool can_resume(const std::filesystem::path& folder) {
  std::error_code unreadable;
  if (std::filesystem::exists(folder / kCheckpointName, unreadable)) return true;
  // A run that failed, as on a full disk, may not have got as far as a checkpoint.
  if (const auto ending = read_ending(folder); ending && ending->status != "failed") {
    refuse({folder.string()},
           "holds the results of a run that has ended, but no checkpoint, so it cannot be resumed");
  }
  return false;
}

bool record_run(const Model& model, Run& run, const RunOrder& order, Bookmark bookmark,
                const ProgressCallback& on_progress) {
  const std::filesystem::path& folder = order.folder;
  Recorder recorder(model, run, folder, order.scene, std::move(bookmark));
  const auto record_failure = [&](const char* cause) {
    try {
      write_summary(folder, model, run, {"failed", recorder.seconds(), run.state().warnings, cause});
      recorder.flush();
      write_report(folder);
    } catch (const std::exception&) {
      return;  // The first failure says more, and a full disk is the likely cause of both.
    }
  };
  bool finished = false;
  try {
    if (order.failure) std::rethrow_exception(order.failure);
    finished = recorder.run(on_progress);
    write_final_spheres(folder, model, run);
  } catch (const std::exception& error) {
    record_failure(error.what());
    throw;
  } catch (...) {
    record_failure("one of the program's functions threw an exception");
    throw;
  }
  write_summary(folder, model, run,
                {finished ? "done" : "interrupted", recorder.seconds(), run_warnings(run)});
  write_report(folder);
  return finished;
}

}  // namespace

std::vector<std::string> run_warnings(const Run& run) {
  std::vector<std::string> warnings = run.state().warnings;
  const World& world = run.model().world;
  const bool is_late = world.duration && run.has_reached(*world.duration);
  if (world.duration && !is_late && !run.has_ended_at_rest()) return warnings;
  if (world.until_rest) {
    if (const auto fallen = tell_of_fallen(run)) warnings.push_back(world.origin.message(*fallen));
    if (is_late && !run.at_rest()) {
      warnings.push_back(
          world.origin.message(fmt::format("not at rest when the duration of {} ended: {}",
                                           si_text(*world.duration, dim::kTime), tell_of_unrest(run))));
    }
  }
  std::ranges::copy(final_shortfalls(run.model(), run.state()), std::back_inserter(warnings));
  if (const auto warning = overlap_warning(run)) warnings.push_back(*warning);
  return warnings;
}

bool run_to_folder(Run& run, const RunOrder& order, const ProgressCallback& on_progress) {
  const Model& model = run.model();
  if (!model.world.duration) model.world.origin.refuse("needs a 'duration', as in duration = \"2 s\"");
  const ResultsFolder claim(order.folder, order.scene_file, order.resumes);
  if (!order.resumes || !can_resume(order.folder)) {
    claim.clear(model.input_files, order.earlier);
    if (order.resumes) {
      fmt::print(stderr, "warning: {} holds no checkpoint, so the run starts from the beginning\n",
                 order.folder.string());
    }
    write_scene_file(order.folder, model, run);
    return record_run(model, run, order, {}, on_progress);
  }
  if (order.failure) std::rethrow_exception(order.failure);  // The run has not gone on, so its results stand.
  SavedRun saved(model, run.state().stepping.plan.step, order.folder, order.scene);
  claim.rewind(saved.bookmark());
  write_scene_file(order.folder, model, run);  // While the solver still has all the balls of the start.
  saved.restore(run);
  return record_run(model, run, order, saved.bookmark(), on_progress);
}

}  // namespace trundle
