#include "setup/read_terrain.hpp"

#include <fmt/format.h>

#include "collision/height_spline.hpp"
#include "io/formats/height_file.hpp"
#include "model/relief_formula.hpp"
#include "setup/read_formula.hpp"

namespace trundle {
namespace {

std::array<double, 2> read_interval(const Field& field) {
  const std::vector<Field> ends = field.list(2);
  const std::array interval{ends[0].number(dim::kLength), ends[1].number(dim::kLength)};
  if (interval[1] <= interval[0]) field.refuse("must be [low, high], with high above low");
  return interval;
}

Extent read_extent(const Field& field) {
  const Table table = field.table({"x", "y"});
  const auto x = read_interval(table.get("x")), y = read_interval(table.get("y"));
  return {{x[0], y[0], 0}, {x[1], y[1], 0}};
}

Terrain terrain_of_formula(const Field& field, const Extent& extent, const lang::Library& library) {
  const lang::Type length = lang::Type::scalar(dim::kLength);
  const lang::Formula h = read_formula(field, {{"x", length}, {"y", length}}, length, library);
  const lang::Formula hx = h.derivative(0), hy = h.derivative(1);
  return {
      ReliefFormula{lang::Formula::join({h, hx, hy, hx.derivative(0), hx.derivative(1), hy.derivative(1)})},
      extent};
}

// A number `value` of the grid stands for the height `zero + scale * value`.
Terrain terrain_of_grid(HeightGrid grid, const Extent& extent, double zero, double scale) {
  for (double& height : grid.heights) height = zero + scale * height;
  return {HeightSpline(extent, grid.columns, grid.heights), extent, grid.columns - 1, grid.rows() - 1};
}

Terrain terrain_from(const Field& source, const Table& table, const lang::Library& library,
                     InputFiles& files) {
  const Extent extent = read_extent(table.get("extent"));
  if (source.name() != "image") table.forbid({"height_range"}, "belongs with 'image'");
  if (source.name() != "grid") table.forbid({"unit"}, "belongs with 'grid'");
  if (source.name() == "height") return terrain_of_formula(source, extent, library);
  if (source.name() == "image") {
    const auto [black, white] = read_interval(table.get("height_range"));
    return terrain_of_grid(read_height_image(files.resolve(source)), extent, black, white - black);
  }
  const std::optional<Field> unit = table.find("unit");
  const double scale = unit ? unit->length_unit() : 1;
  return terrain_of_grid(read_height_table(files.resolve(source), scale), extent, 0, scale);
}

Field source_of(const Table& table) {
  std::optional<Field> source;
  for (const char* key : {"height", "image", "grid"}) {
    const std::optional<Field> field = table.find(key);
    if (field && source) field->refuse(fmt::format("the ground is already given by '{}'", source->name()));
    if (field) source = field;
  }
  if (!source) table.refuse("a terrain needs 'height' (a formula in x and y), 'image' or 'grid'");
  return *source;
}

void refuse_flaws(const Terrain& terrain, const Origin& source) {
  if (const auto& place = terrain.survey().undefined_at) {
    source.refuse(fmt::format(
        "the height, slope or curvature is not a finite number at {}; change the ground or its 'extent'",
        place_text(*place)));
  }
  if (const auto& place = terrain.survey().crease_at) {
    source.refuse(fmt::format(
        "the height or slope jumps at {}, but a terrain must be smooth; round it off, or use a mesh",
        place_text(*place)));
  }
}

}  // namespace

TerrainShape read_terrain(const Table& table, const lang::Library& library, InputFiles& files) {
  const Field source = source_of(table);
  auto terrain = std::make_shared<const Terrain>(terrain_from(source, table, library, files));
  refuse_flaws(*terrain, source.origin());
  return {std::move(terrain)};
}

void survey_terrains_for(double radius, const Table& scene, Model& model, InputFiles& files) {
  constexpr double kUsualCells = 256, kMostCells = 2048;
  for (Surface& surface : model.surfaces) {
    auto* shape = std::get_if<TerrainShape>(&surface.shape);
    if (shape == nullptr || shape->terrain->relief().target<ReliefFormula>() == nullptr) continue;
    const Extent extent = shape->terrain->extent();
    if (radius == 0 || max(extent.size().x, extent.size().y) <= kUsualCells * radius) continue;
    const auto cells = [&](double side) {
      return static_cast<std::size_t>(std::clamp(std::ceil(side / radius), kUsualCells, kMostCells));
    };
    const std::size_t columns = cells(extent.size().x), rows = cells(extent.size().y);
    shape->terrain = files.shared(
        Table(Table(scene.get("surface")).get(surface.name)), {"height", "extent"},
        [&] { return std::make_shared<const Terrain>(shape->terrain->relief(), extent, columns, rows); },
        fmt::format("{} by {}", columns, rows));
    refuse_flaws(*shape->terrain, {surface.origin.where, surface.origin.key + ".height"});
  }
}

}  // namespace trundle
