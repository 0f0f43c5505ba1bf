#include <fmt/core.h>

#include <algorithm>

#include "scene/clump_grains.hpp"
#include "scene/read_flow.hpp"

namespace trundle {
namespace {

SphereFile read_file(const Table& table, const std::string& path) {
  table.forbid({"region", "count", "fraction"}, "grains come from a 'file' or fill a 'region', not both");
  const std::optional<Field> unit = table.find("unit");
  SphereFile file = read_sphere_file(path, unit ? unit->length_unit() : 1);
  if (!file.radius.empty()) {
    table.forbid({"radius"}, "the file has radii of its own");
  } else if (!file.position.empty()) {
    if (!table.find("radius")) table.refuse("needs a 'radius', since the file has none");
    file.radius.assign(file.position.size(), table.get("radius").number(dim::kLength, Range::kPositive));
  }
  return file;
}

// Afterwards the column holds the scene's indices. The table's material wins over the file's.
void complete_materials(const Table& table, const Materials& materials, const std::string& path,
                        SphereFile& file) {
  if (table.find("material") || file.material.empty()) {
    return file.material.assign(file.position.size(), materials.of(table, Materials::kPlain));
  }
  std::vector<std::optional<MaterialIndex>> known(file.material_names.size());
  for (std::size_t i = 0; i < file.material.size(); ++i) {
    const std::string& name = file.material_names[file.material[i]];
    std::optional<MaterialIndex>& index = known[file.material[i]];
    if (!index)
      index = name.empty() ? Materials::kPlain : materials.named(name, {{path, file.line[i]}, "material"});
    file.material[i] = *index;
  }
}

void complete_fixed(const Table& table, SphereFile& file) {
  file.fixed.resize(file.position.size());
  const std::optional<Field> types = table.find("fixed_types");
  if (!types) return;
  if (file.type.size() != file.position.size()) types->refuse("the file has no 'type' column");
  for (const Field& item : types->list()) {
    const auto type = static_cast<std::int32_t>(item.whole_number(INT32_MAX));
    for (std::size_t i = 0; i < file.type.size(); ++i) file.fixed[i] |= file.type[i] == type ? 1 : 0;
  }
}

// A file's ids are kept unless an earlier table has used them.
void complete_ids(std::uint64_t last_used, bool is_first, SphereFile& file) {
  const bool keep = !file.id.empty() && (is_first || std::ranges::min(file.id) > last_used);
  if (keep) return;
  file.id.resize(file.position.size());
  for (std::uint64_t& id : file.id) id = ++last_used;
}

double mass_of(const SphereFile& file, std::size_t i, const Materials& materials) {
  if (!file.mass.empty()) return file.mass[i];
  return (file.density.empty() ? materials[file.material[i]].density : file.density[i]) *
         sphere_volume(file.radius[i]);
}

void append(const SphereFile& file, const std::string& path, const Materials& materials, Grains& grains) {
  const std::size_t total = grains.size() + file.position.size();
  for (auto* column : {&grains.position, &grains.velocity, &grains.spin}) column->reserve(total);
  grains.mass.reserve(total);
  for (std::size_t i = 0; i < file.position.size(); ++i) {
    const double mass = mass_of(file, i, materials);
    if (!(mass > 1e-50 && mass < 1e50)) {
      refuse({path, file.line[i]},
             fmt::format("a sphere of radius {} has a mass of {}; a point needs a 'mass' column",
                         si_text(file.radius[i], dim::kLength), si_text(mass, dim::kMass)));
    }
    const bool moves = file.fixed[i] == 0;
    grains.position.push_back({file.position[i], file.radius[i]});
    grains.velocity.push_back(
        {moves && !file.velocity.empty() ? file.velocity[i] : Vec3{}, moves ? 1 / mass : 0});
    grains.spin.push_back(
        {moves && !file.spin.empty() ? file.spin[i] : Vec3{}, static_cast<double>(file.material[i])});
    grains.mass.push_back(mass);
  }
  grains.id.insert(grains.id.end(), file.id.begin(), file.id.end());
}

}  // namespace

GrainSet read_grains(const Field& field, const Model& model, InputFiles& files, Start& start,
                     std::vector<std::uint32_t>& lines) {
  const Table table = field.table({"material", "file", "unit", "radius", "fixed_types", "region", "count",
                                   "fraction", "shape", "spheres"});
  const std::optional<Field> source = table.find("file");
  if (!source && !table.find("region")) table.refuse("needs a 'file' or a 'region'");
  if (!source) table.forbid({"unit", "fixed_types"}, "is for grains from a 'file'");
  const std::shared_ptr<const Solid> clump = read_grain_shape(table);
  const std::string path = source ? files.resolve(*source).string() : "";
  Grains& grains = start.grains;
  const std::size_t room =
      clump ? kMostClumps - std::min(kMostClumps, start.balls.size()) : kMostGrains - grains.size();
  SphereFile file = source ? read_file(table, path) : read_filling(table, model, files, start, room);
  if (grains.size() + file.position.size() > kMostGrains) {
    table.refuse(fmt::format("a scene may have at most {} grains", kMostGrains));
  }
  complete_materials(table, model.materials, path, file);
  complete_fixed(table, file);
  complete_ids(start.last_id, grains.id.empty() && start.last_id == 0, file);
  if (clump) {
    append_clumps(table, *clump, file, model, start.balls);
  } else {
    append(file, path, model.materials, grains);
    lines.insert(lines.end(), file.line.begin(), file.line.end());
  }
  if (file.id.empty()) return {field.name(), field.origin(), path, start.last_id + 1, start.last_id};
  start.last_id = std::ranges::max(file.id);
  return {field.name(), field.origin(), path, std::ranges::min(file.id), start.last_id};
}

}  // namespace trundle
