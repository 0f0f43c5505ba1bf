#include "app/results/summary.hpp"

#include <nlohmann/json.hpp>

#include "app/report/report.hpp"
#include "app/results/results_folder.hpp"
#include "io/formats/output_file.hpp"

namespace trundle {

void write_summary(const std::filesystem::path& folder, const Model& model, const Solver& solver,
                   const Outcome& outcome) {
  using Json = nlohmann::json;
  Json summary{{"format", kResultsFormat},   {"status", outcome.status},   {"time", solver.time()},
               {"steps", solver.steps()},    {"step", solver.step()},      {"spheres", solver.sphere_count()},
               {"hash", state_hash(solver)}, {"seconds", outcome.seconds}, {"warnings", outcome.warnings},
               {"rest", Json::object()}};
  if (!outcome.error.empty()) summary["error"] = outcome.error;
  for (std::size_t i = 0; i < solver.balls().size(); ++i) {
    if (solver.balls()[i].is_grain) continue;
    const BodyState body = solver.body(i);
    summary["rest"][body.name] = body.rest_since ? Json(*body.rest_since) : Json();
    // JSON has no infinity, and writes null for it.
    if (const auto needed = solver.friction_needed(i)) summary["friction_needed"][body.name] = *needed;
  }
  if (!model.gaits.empty()) summary["arrived"] = solver.arrivals();
  for (const Spring& spring : model.forces.springs) {
    if (const std::optional<double> time = solver.broken_at(spring)) summary["broken"][spring.name] = *time;
  }
  AtomicOutputFile file(folder / "summary.json");
  file.write(summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  file.commit();
}

}  // namespace trundle
