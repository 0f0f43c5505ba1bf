#include "setup/read_measures.hpp"

#include "collision/tessellate.hpp"
#include "setup/read_flow.hpp"

namespace trundle {
namespace {

// A map is written with every frame, and so many triangles take as much room there as 6,000 spheres.
constexpr std::size_t kMostTrianglesUnasked = 5000;

// Like a surface, a region that is longer than the periodic cell counts only as its slice in the cell.
Probe read_probe(const Field& field, const Model& model, InputFiles& files) {
  const Field given = field.table({"region"}).get("region");
  Probe probe{field.name(), read_region(given, model, files), model.world.cell};
  const auto& [low, period] = model.world.cell;
  Bounds slice{{-kInfinity, -kInfinity, -kInfinity}, {kInfinity, kInfinity, kInfinity}};
  bool is_sliced = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0) continue;
    const double spare = period[axis] - probe.region.bounds().size()[axis];
    if (spare >= -1e-9 * period[axis]) {
      probe.around.low[axis] =
          probe.region.bounds().low[axis] - (spare > 1e-9 * period[axis] ? 0.5 * spare : 0);
      continue;
    }
    slice.low[axis] = low[axis];
    slice.high[axis] = low[axis] + period[axis];
    is_sliced = true;
  }
  if (is_sliced) probe.region = probe.region.cut_to(slice);
  if (probe.region.volume() == 0) given.refuse("is longer than the periodic cell, and holds no space in it");
  return probe;
}

void add_halves(Triangle t, double longest, std::vector<Triangle>& pieces) {
  const auto side = [&](std::size_t k) { return length(t[(k + 1) % 3] - t[k]); };
  const std::size_t first = side(0) >= max(side(1), side(2)) ? 0 : side(1) >= side(2) ? 1 : 2;
  if (side(first) <= longest) return pieces.push_back(t);
  std::ranges::rotate(t, t.begin() + first);
  const Vec3 middle = 0.5 * (t[0] + t[1]);
  add_halves({t[0], middle, t[2]}, longest, pieces);
  add_halves({middle, t[1], t[2]}, longest, pieces);
}

std::shared_ptr<const Mesh> triangles_of_map(const Shape& shape) {
  if (const auto* kind = std::get_if<MeshShape>(&shape)) return kind->mesh;
  if (std::holds_alternative<PlaneShape>(shape)) return nullptr;
  const double longest = length(bounds_of(shape).size()) / 12;
  std::vector<Triangle> pieces;
  for (const Triangle& triangle : tessellate(shape, {}, 0)) add_halves(triangle, longest, pieces);
  return std::make_shared<const Mesh>(std::move(pieces));
}

std::vector<std::optional<SurfaceMap>> read_maps(const std::vector<Field>& fields, const Model& model) {
  std::size_t triangles = 0;
  for (const Surface& surface : model.surfaces)
    triangles += mesh_of(surface.shape) != nullptr ? face_count(surface.shape) : 0;
  std::vector<std::optional<SurfaceMap>> maps;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const Table table(fields[k]);
    const Shape& shape = model.surfaces[k].shape;
    if (model.world.is_precise)
      table.forbid({"wear", "map"},
                   "the precise solver maps no loads; for that, use world.solver = \"steps\"");
    const std::optional<double> wear =
        table.number_if("wear", dim::kLength * dim::kLength / dim::kForce, Range::kNotNegative);
    if (table.flag_or("map", wear || (mesh_of(shape) != nullptr && triangles <= kMostTrianglesUnasked))) {
      maps.resize(fields.size());
      maps[k] = {triangles_of_map(shape), wear};
    } else if (wear) {
      table.get("map").refuse("a surface with 'wear' always has a map");
    }
  }
  return maps;
}

}  // namespace

Measures read_measures(const Table& scene, const Model& model, InputFiles& files) {
  Measures measures{.maps = read_maps(scene.entries_of("surface"), model)};
  for (const Field& field : scene.entries_of("probe"))
    measures.probes.push_back(read_probe(field, model, files));
  return measures;
}

}  // namespace trundle
