#include "app/results/people.hpp"

#include <nlohmann/json.hpp>

#include "io/formats/csv_writer.hpp"
#include "systems/walkers/progress.hpp"

namespace trundle {
namespace {

void add_people(const Model& model, const Crowd& crowd, CsvWriter& file) {
  std::vector<Departure> departures = crowd.departures;
  std::ranges::sort(departures, {}, &Departure::id);
  for (const Gait& gait : model.gaits) {
    for (std::size_t k = 0; k < gait.people.size(); ++k) {
      const std::string name = gait.name_of(k);
      file.text(name).numbers(std::array{gait.people[k].speed, gait.people[k].radius, gait.people[k].from});
      const auto arrival = crowd.arrivals.find(name);
      arrival != crowd.arrivals.end() ? file.number(arrival->second) : file.text("");
      const auto gone = std::ranges::lower_bound(departures, gait.first_id + k, {}, &Departure::id);
      if (gone != departures.end() && gone->id == gait.first_id + k) {
        file.number(gone->time).text(model.outlets[gone->outlet].name).end_row();
      } else {
        file.text("").text("").end_row();
      }
    }
  }
}

}  // namespace

void write_people(const std::filesystem::path& folder, const Model& model, const State& state) {
  if (model.gaits.empty()) return;
  const Crowd& crowd = state.crowd;
  write_whole_csv(folder / "people.csv", "name,speed,radius,from,arrived,left,outlet",
                  [&](CsvWriter& file) { add_people(model, crowd, file); });
  write_whole_csv(folder / "density.csv", "x,y,mean,peak", [&](CsvWriter& file) {
    for (const auto& [corner, counted] : crowd.occupancy) {
      file.number(static_cast<double>(corner.first) + 0.5).number(static_cast<double>(corner.second) + 0.5);
      file.number(static_cast<double>(counted.sum) / static_cast<double>(crowd.censuses))
          .integer(counted.peak)
          .end_row();
    }
  });
}

void summarise_people(const Model& model, const State& state, nlohmann::json& summary) {
  summary["arrived"] = state.crowd.arrivals;
  std::vector<std::vector<double>> times(model.outlets.size());
  for (const Departure& gone : state.crowd.departures) times[gone.outlet].push_back(gone.time);
  summary["exits"] = summary["stalled"] = nlohmann::json::object();
  for (std::size_t k = 0; k < times.size(); ++k) {
    if (times[k].empty()) continue;
    const double first = times[k].front(), last = times[k].back();
    const nlohmann::json flow =
        last > first ? nlohmann::json(static_cast<double>(times[k].size() - 1) / (last - first))
                     : nlohmann::json();
    summary["exits"][model.outlets[k].name] = {
        {"people", times[k].size()}, {"first", first}, {"last", last}, {"flow", flow}};
  }
  for (const std::uint32_t index : walking::find_stalled(state)) {
    const Body& body = state.bodies.all[index];
    const Vec3 place = model.world.cell.wrap(body.position);
    summary["stalled"][body.name] = {place.x, place.y};
  }
}

}  // namespace trundle
