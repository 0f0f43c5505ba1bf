#include "app/report/map_json.hpp"

#include <fmt/format.h>

#include "app/report/frame_file.hpp"

namespace trundle::report {
namespace {

constexpr std::size_t kMostMapTriangles = 80'000;  // Of those that are not a mesh's own.
constexpr std::size_t kMapValues = 800'000;        // Of one quantity, in report.html.

// A few hard blows would leave all else one colour.
double top_of(std::vector<double> values, double share_above) {
  std::erase_if(values, [](double value) { return !(value > 0); });
  if (values.empty()) return 0;
  const auto above = static_cast<std::ptrdiff_t>(share_above * static_cast<double>(values.size()));
  std::ranges::nth_element(values, values.begin() + above, std::greater());
  return values[above];
}

page::Json levels_json(const std::vector<double>& values, double share_above) {
  const double top = top_of(values, share_above);
  std::vector<std::uint8_t> levels(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    levels[i] = values[i] > 0 ? static_cast<std::uint8_t>(std::ceil(255 * min(1.0, values[i] / top))) : 0;
  return {{"top", top}, {"levels", page::base64(page::bytes_of(levels))}};
}

}  // namespace

void describe_maps(const Model& model, page::Json& scene) {
  std::size_t triangles = 0;
  for (std::size_t k = 0; k < model.surfaces.size(); ++k) {
    const SurfaceMap* map = model.measures.map_of(k);
    if (map == nullptr || !map->mesh) continue;
    page::Json& surface = scene["surfaces"][k];
    const bool is_mesh = mesh_of(model.surfaces[k].shape) != nullptr;
    if (is_mesh && !surface["shape"].value("simplified", false)) {
      surface["map"] = {{"triangles", map->size()}};
    } else if (triangles + map->size() <= kMostMapTriangles) {
      triangles += map->size();
      std::vector<float> corners;
      for (const Triangle& triangle : map->mesh->triangles()) {
        for (const Vec3& corner : triangle) {
          const auto [x, y, z] = vector_cast<float>(corner);
          corners.insert(corners.end(), {x, y, z});
        }
      }
      surface["map"] = {{"triangles", map->size()}, {"corners", page::base64(page::bytes_of(corners))}};
    } else {
      scene["thinned"].push_back(fmt::format("no loads on the triangles of {}", model.surfaces[k].name));
    }
  }
}

void add_maps(const std::filesystem::path& folder, std::size_t room, page::Json& data) {
  std::vector<std::size_t> starts{0};  // Of each surface's triangles among those of a frame.
  for (const page::Json& surface : data["scene"].at("surfaces")) {
    const std::size_t count = surface.contains("map") ? surface["map"].at("triangles").get<std::size_t>() : 0;
    starts.push_back(starts.back() + std::min(count, kMostMapTriangles));
  }
  const std::size_t triangles = starts.back();
  if (triangles == 0 || triangles > kMapValues) return;
  const std::vector<FrameEntry> frames = list_frames(folder, "loaded surfaces");
  const std::size_t count = std::min(frames.size(), room * kMapValues / triangles);
  if (count == 0) return;
  if (count < frames.size())
    data["thinned"].push_back(fmt::format("the loads on triangles in {} of {} frames", count, frames.size()));
  std::map<std::string, std::vector<double>> quantities{{"pressure", {}}, {"shear", {}}, {"worn", {}}};
  for (auto& [name, values] : quantities) values.resize(count * triangles);
  for (std::size_t k = 0; k < count; ++k) {
    const FrameEntry& frame = frames[(k + 1) * frames.size() / count - 1];
    data["maps"]["times"].push_back(frame.time);
    FrameFile file(frame.file);
    const std::vector<std::size_t> surfaces = file.surfaces_of_triangles();
    for (auto& [name, values] : quantities) {
      const std::vector<double> own = file.values_of_triangles(name);
      std::vector<std::size_t> next = starts;
      for (std::size_t i = 0; i < own.size(); ++i) {
        const std::size_t s = surfaces[i];
        if (s < starts.size() - 1 && next[s] < starts[s + 1]) values[k * triangles + next[s]++] = own[i];
      }
    }
  }
  for (const auto& [name, values] : quantities)
    data["maps"][name] = levels_json(values, name == "worn" ? 0 : 0.01);
}

}  // namespace trundle::report
