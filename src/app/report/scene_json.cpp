#include "app/report/scene_json.hpp"

#include <fmt/format.h>

#include "app/report/joint_json.hpp"
#include "app/report/map_json.hpp"
#include "app/report/shape_json.hpp"
#include "collision/body_shape.hpp"
#include "setup/describe_pair.hpp"

namespace trundle::report {
namespace {

using page::Json;

constexpr std::size_t kMostTriangles = 80'000;  // Of all meshes and terrains together.
constexpr std::size_t kMostPairs = 200, kMostSprings = 20'000, kMostClumpSpheres = 20'000;

// A scene that a program has built or parsed has no file to be named after.
std::string title_of(const World& world) {
  const std::filesystem::path file = world.origin.where.file;
  return file.has_extension() ? file.stem().string() : "Scene";
}

Json surface_json(const Surface& surface, std::size_t most_triangles) {
  const SurfaceMotion& motion = surface.motion;
  const auto& [w, axis] = motion.start.rotation;
  // JSON has no infinity, and writes null for a surface that stays.
  return {{"name", surface.name},
          {"shape", shape_json(surface.shape, most_triangles)},
          {"position", vector_json(motion.start.position)},
          {"rotation", {w, axis.x, axis.y, axis.z}},
          {"velocity", vector_json(motion.drift_at(0))},
          {"spin", vector_json(motion.spin_at(0))},
          {"belt", vector_json(motion.belt_at(0))},
          {"pivot", vector_json(motion.start.position - motion.arm)},
          {"shake_amplitude", vector_json(motion.shake_amplitude)},
          {"shake_rate", motion.shake_rate},
          {"from", surface.period.from},
          {"until", surface.period.until}};
}

Json surfaces_json(const std::vector<Surface>& surfaces) {
  const auto triangles_of = [](const Surface& surface) -> std::size_t {
    if (const auto* shape = std::get_if<MeshShape>(&surface.shape)) return shape->mesh->triangles().size();
    return std::holds_alternative<TerrainShape>(surface.shape) ? kMostTriangles * 2 / 3 : 0;
  };
  std::size_t triangles = 0;
  for (const Surface& surface : surfaces) triangles += triangles_of(surface);
  Json list = Json::array();
  for (const Surface& surface : surfaces) {
    const std::size_t share = triangles_of(surface) * kMostTriangles / std::max(triangles, kMostTriangles);
    list.push_back(surface_json(surface, std::max<std::size_t>(share, 32)));
  }
  return list;
}

Json body_json(const Model& model, const Body& ball, std::size_t most_triangles) {
  Json body{{"name", ball.name},
            {"id", ball.id},
            {"shape", shape_json(ball, most_triangles)},
            {"radius", ball.radius},
            {"mass", ball.mass},
            {"fixed", ball.fixed},
            {"material", ball.material - Materials::kPlain}};
  if (ball.load_offset) body["load"] = vector_json(*ball.load_offset);
  if (!ball.gait) return body;
  body["walks"] = true;
  if (const auto* goal = std::get_if<Vec3>(&model.gaits[*ball.gait].goal)) body["goal"] = vector_json(*goal);
  return body;
}

Json region_json(const std::string& name, const Bounds& bounds) {
  return {{"name", name}, {"min", vector_json(bounds.low)}, {"max", vector_json(bounds.high)}};
}

// Two moving and two fixed grains of each material meet all that the whole crowd of them does.
Particles sample_grains(const Model& model, const RunView& run) {
  Particles sample;
  std::vector<std::array<std::size_t, 2>> counts(model.materials.size());
  for (std::size_t i = 0; i < run.particles.size(); ++i) {
    const SphereReport grain = run.particles.report(i);
    if (grain.radius == 0 || ++counts[grain.material][grain.fixed ? 1 : 0] > 2) continue;
    sample.append({{{{}, grain.radius}},
                   {{{}, grain.fixed ? 0 : 1 / grain.mass}},
                   {{{}, static_cast<double>(grain.material)}},
                   {grain.mass},
                   {grain.id}});
  }
  return sample;
}

void add_pairs(const Model& model, const RunView& run, Json& scene) {
  const auto pairs = pairs_that_meet(Statistics(model, run.state.bodies.all, sample_grains(model, run)));
  for (const auto& [a, b] : std::span(pairs).first(std::min(pairs.size(), kMostPairs))) {
    Json keys = Json::array();
    for (const auto& [key, value, is_default] : pair_rows(model.materials, a, b))
      keys.push_back({{"key", key}, {"value", value}, {"default", is_default}});
    scene["pairs"].push_back(
        {{"between", {material_title(model.materials, a), material_title(model.materials, b)}},
         {"keys", keys}});
  }
  if (pairs.size() > kMostPairs)
    scene["thinned"].push_back(fmt::format("{} of {} pairs of materials", kMostPairs, pairs.size()));
}

std::size_t triangles_for_each_mesh(const RunView& run) {
  std::size_t meshes = 1;
  for (const std::size_t i : shown_bodies(run)) {
    if (const auto& solid = run.state.bodies.all[i].solid)
      meshes += std::ranges::count_if(solid->parts(),
                                      [](const BodyPart& part) { return mesh_of(part.shape) != nullptr; });
  }
  return std::max<std::size_t>(kMostTriangles / meshes, 32);
}

Json spring_json(const Spring& spring, const std::map<std::uint64_t, std::string>& names) {
  Json json{{"name", spring.name}};
  for (std::size_t k = 0; k < 2; ++k) {
    json["between"].push_back(spring.ends[k] == Spring::kWorld ? Json() : Json(names.at(spring.ends[k])));
    if (!spring.is_plain()) json["anchors"].push_back(vector_json(spring.anchors[k]));
  }
  return json;
}

void add_bodies(const Model& model, const RunView& run, Json& scene) {
  std::map<std::uint64_t, std::string> names;
  const std::size_t most_triangles = triangles_for_each_mesh(run);
  for (const std::size_t i : shown_bodies(run)) {
    const Body& ball = run.state.bodies.all[i];
    scene["bodies"].push_back(body_json(model, ball, most_triangles));
    names[ball.id] = ball.name;
  }
  const std::size_t named = run.state.bodies.size();
  if (named > names.size())
    scene["thinned"].push_back(fmt::format("the names of {} of {} bodies", names.size(), named));
  scene["has_grains"] = sphere_count(run) > names.size() || !model.sources.empty();
  describe_joints(model, run.state, names, scene);
  const std::vector<Spring>& springs = model.forces.springs;
  for (const Spring& spring : springs) {
    const auto is_shown = [&](std::uint64_t end) { return end == Spring::kWorld || names.contains(end); };
    if (std::ranges::all_of(spring.ends, is_shown) && scene["springs"].size() < kMostSprings)
      scene["springs"].push_back(spring_json(spring, names));
  }
  if (scene["springs"].size() < springs.size())
    scene["thinned"].push_back(fmt::format("{} of {} springs", scene["springs"].size(), springs.size()));
}

}  // namespace

std::vector<std::size_t> shown_bodies(const RunView& run) {
  std::vector<std::size_t> shown;
  std::size_t clump_spheres = 0;
  for (std::size_t i = 0; i < run.state.bodies.all.size() && shown.size() < kMostBodies; ++i) {
    const Body& ball = run.state.bodies.all[i];
    clump_spheres += ball.solid ? ball.solid->parts().size() - 1 : 0;
    if (clump_spheres > kMostClumpSpheres) break;
    shown.push_back(i);
  }
  return shown;
}

Json scene_json(const Model& model, const RunView& run) {
  const World& world = model.world;
  Json scene{{"format", kSceneFormat},
             {"title", title_of(world)},
             {"gravity", vector_json(world.gravity)},
             {"periodic", {{"min", vector_json(world.cell.low)}, {"period", vector_json(world.cell.period)}}},
             {"surfaces", surfaces_json(model.surfaces)}};
  for (const char* list :
       {"materials", "bodies", "springs", "sources", "outlets", "probes", "pairs", "thinned"})
    scene[list] = Json::array();
  for (MaterialIndex index = Materials::kPlain; index <= model.materials.of_walkers(); ++index)
    scene["materials"].push_back(material_title(model.materials, index));
  for (const Source& source : model.sources)
    scene["sources"].push_back(region_json(model.grain_sets[source.grain_set].name, source.region.bounds()));
  for (const Outlet& outlet : model.outlets)
    scene["outlets"].push_back(region_json(outlet.name, outlet.region.bounds()));
  for (const Probe& probe : model.measures.probes)
    scene["probes"].push_back(region_json(probe.name, probe.region.bounds()));
  describe_maps(model, scene);
  add_bodies(model, run, scene);
  add_pairs(model, run, scene);
  return scene;
}

}  // namespace trundle::report
