#include "app/results/summary.hpp"

#include <nlohmann/json.hpp>

#include "app/report/report.hpp"
#include "app/results/people.hpp"
#include "app/results/results_folder.hpp"
#include "io/formats/output_file.hpp"
#include "systems/loads.hpp"
#include "systems/overlap_report.hpp"

namespace trundle {

void write_summary(const std::filesystem::path& folder, const Model& model, const RunView& run,
                   const Outcome& outcome) {
  using Json = nlohmann::json;
  Json summary{{"format", kResultsFormat},
               {"status", outcome.status},
               {"time", time_of(run)},
               {"steps", run.state.clock.count()},
               {"step", run.state.stepping.plan.step},
               {"spheres", sphere_count(run)},
               {"hash", state_hash(run)},
               {"seconds", outcome.seconds},
               {"warnings", outcome.warnings},
               {"rest", Json::object()}};
  if (outcome.error.empty()) {
    const auto [mean, deepest, highest_mean] = overlap_report(run);
    summary["overlap"] = {{"mean", mean}, {"deepest", deepest}, {"highest_mean", highest_mean}};
  } else {
    summary["error"] = outcome.error;
  }
  for (std::size_t i = 0; i < run.state.bodies.all.size(); ++i) {
    const BodyState body = body_state(run, i);
    summary["rest"][body.name] = body.rest_since ? Json(*body.rest_since) : Json();
    // JSON has no infinity, and writes null for it.
    if (const auto needed = run.state.bodies.dynamics[i].friction_needed)
      summary["friction_needed"][body.name] = *needed;
  }
  const std::vector<double> worn = worn_volumes(run);
  for (std::size_t k = 0; k < worn.size(); ++k) {
    if (const SurfaceMap* map = model.measures.map_of(k); map != nullptr && map->wear)
      summary["worn"][model.surfaces[k].name] = worn[k];
  }
  if (!model.gaits.empty()) summarise_people(model, run.state, summary);
  for (const Spring& spring : model.forces.springs) {
    if (const std::optional<double> time = broken_at(run.state, spring))
      summary["broken"][spring.name] = *time;
  }
  AtomicOutputFile file(folder / "summary.json");
  file.write(summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  file.commit();
}

}  // namespace trundle
