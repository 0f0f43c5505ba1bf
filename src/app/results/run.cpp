#include "app/results/run.hpp"

#include <fmt/core.h>

#include "app/report/report.hpp"
#include "app/results/recorder.hpp"
#include "app/results/results_folder.hpp"
#include "app/results/summary.hpp"

namespace trundle {
namespace {

bool can_resume(const std::filesystem::path& folder) {
  std::error_code unreadable;
  if (std::filesystem::exists(folder / kCheckpointName, unreadable)) return true;
  if (std::filesystem::exists(folder / "summary.json", unreadable)) {
    refuse({folder.string()},
           "holds the results of a run that has ended, but no checkpoint. They are left as they are; a new "
           "run would "
           "replace them");
  }
  return false;
}

bool record_run(const Model& model, Solver& solver, const RunOrder& order, Bookmark bookmark,
                const ProgressCallback& on_progress) {
  const std::filesystem::path& folder = order.folder;
  Recorder recorder(model, solver, folder, order.scene, std::move(bookmark));
  bool finished = false;
  try {
    finished = recorder.run(on_progress);
  } catch (const RunError& error) {
    try {
      write_summary(folder, model, solver, {"failed", recorder.seconds(), solver.warnings(), error.what()});
      recorder.flush();
      write_report(folder);
    } catch (const RunError&) {
      throw error;  // The first failure says more, and a full disk is the likely cause of both.
    }
    throw;
  }
  write_final_spheres(folder, model, solver);
  write_summary(folder, model, solver,
                {finished ? "done" : "interrupted", recorder.seconds(), run_warnings(model, solver)});
  write_report(folder);
  return finished;
}

}  // namespace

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

bool run_to_folder(const Model& model, Solver& solver, const RunOrder& order,
                   const ProgressCallback& on_progress) {
  if (!model.world.duration) model.world.origin.refuse("needs a 'duration', as in duration = \"2 s\"");
  if (!order.resumes || !can_resume(order.folder)) {
    const ResultsFolder claim(order.folder, model.input_files);
    write_scene_file(order.folder, model, solver);
    return record_run(model, solver, order, {}, on_progress);
  }
  const ResultsFolder claim(order.folder);
  SavedRun saved(model, solver.step(), order.folder, order.scene);
  claim.rewind(saved.bookmark());
  write_scene_file(order.folder, model, solver);  // While the solver still has all the balls of the start.
  saved.restore(solver);
  return record_run(model, solver, order, saved.bookmark(), on_progress);
}

}  // namespace trundle
