#include "app/report/recording.hpp"

#include <fmt/format.h>

#include <set>

#include "app/report/map_json.hpp"
#include "app/report/report.hpp"
#include "app/report/scene_json.hpp"
#include "app/report/table.hpp"
#include "io/formats/text_file.hpp"

namespace trundle::report {
namespace {

using page::Json;

struct TableRoom {
  const char* name;
  std::size_t values;  // In report.html.
  bool is_of_bodies;
  bool may_lack = false;  // The results of earlier releases do.
};

constexpr std::array kTables{
    TableRoom{"bodies", 700'000, true},         TableRoom{"walkers", 250'000, true},
    TableRoom{"totals", 40'000, false},         TableRoom{"surfaces", 160'000, false},
    TableRoom{"probes", 80'000, false, true},   TableRoom{"poses", 200'000, false, true},
    TableRoom{"outlets", 40'000, false},        TableRoom{"impacts", 16'000, false},
    TableRoom{"impact_curves", 128'000, false}, TableRoom{"joints", 250'000, false, true},
    TableRoom{"people", 140'000, false, true}};

Json read_json(const std::filesystem::path& path, int format) {
  constexpr std::size_t kLargestFile = std::size_t{256} << 20;
  constexpr int kDeepest = 16;
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > kDeepest) refuse({path.string()}, "is nested too deeply to be one of Trundle's results");
    return true;
  };
  const std::string text = read_text_file(path, kLargestFile);
  Json json = Json::parse(text, limit_depth, false);
  if (!json.is_object() || json.value("format", Json()) != format)
    refuse({path.string()},
           fmt::format("is not one of Trundle's results in format {}; run the scene again", format));
  return json;
}

// Without the time on the clock, so that the same run gives the same report.
Json lasting_summary(Json summary, const std::set<std::string>& bodies) {
  summary.erase("seconds");
  for (const char* key : {"rest", "arrived", "stalled", "friction_needed"}) {
    if (!summary.contains(key)) continue;
    Json of_shown = Json::object();
    for (const auto& [name, value] : summary[key].items()) {
      if (bodies.contains(name)) of_shown[name] = value;
    }
    summary[key] = std::move(of_shown);
  }
  return summary;
}

std::set<std::string> body_names(const Json& scene) {
  std::set<std::string> names;
  for (const Json& body : scene.at("bodies")) names.insert(body.at("name").get<std::string>());
  return names;
}

}  // namespace

Recording::Recording(const std::filesystem::path& folder, std::size_t room) {
  data_ = {{"scene", read_json(folder / "scene.json", kSceneFormat)},
           {"frames", Json::array()},
           {"thinned", Json::array()}};
  try {
    const Json& scene = data_["scene"];
    for (const Json& body : scene.at("bodies")) body_ids_.push_back(body.at("id"));
    std::ranges::sort(body_ids_);
    grains_come_and_go_ = !scene.at("sources").empty() || !scene.at("outlets").empty();
    if (scene.at("has_grains").get<bool>()) frames_ = list_frames(folder, "spheres");
    // A run that is still going, or was killed, has no summary.
    if (std::filesystem::exists(folder / "summary.json"))
      data_["summary"] =
          lasting_summary(read_json(folder / "summary.json", kResultsFormat), body_names(scene));
    read_tables(folder, room);
    add_maps(folder, room, data_);
  } catch (const Json::exception& error) {
    refuse({(folder / "scene.json").string()}, fmt::format("is damaged: {}", error.what()));
  }
}

void Recording::read_tables(const std::filesystem::path& folder, std::size_t room) {
  const std::set<std::string> bodies = body_names(data_["scene"]);
  if (const std::filesystem::path file = folder / "density.csv"; std::filesystem::exists(file)) {
    constexpr std::size_t kDensityValues = 500'000;
    const TableExtract map = read_table(file, room * kDensityValues, {});
    data_["density"] = map.table.json();
    if (map.is_cut)
      data_["thinned"].push_back(fmt::format("the first {} rows of density.csv", map.table.size()));
  }
  for (const TableRoom& kind : kTables) {
    const std::string file = fmt::format("{}.csv", kind.name);
    if (kind.may_lack && !std::filesystem::exists(folder / file)) continue;
    const auto is_wanted = [&](const std::string& name) {
      return !kind.is_of_bodies || bodies.contains(name);
    };
    const auto [table, stride, is_cut] = read_table(folder / file, room * kind.values, is_wanted);
    data_["tables"][kind.name] = table.json();
    if (stride > 1) data_["thinned"].push_back(fmt::format("one time in {} of {}", stride, file));
    if (is_cut) data_["thinned"].push_back(fmt::format("the first {} rows of {}", table.size(), file));
  }
}

std::vector<Grain> Recording::grains(std::size_t frame, std::size_t stride) const {
  return FrameFile(frames_.at(frame).file).read([&](std::uint64_t id) {
    return is_one_in(stride, id) && !std::ranges::binary_search(body_ids_, id);
  });
}

}  // namespace trundle::report
