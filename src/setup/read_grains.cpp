#include <fmt/format.h>

#include <algorithm>

#include "setup/clump_grains.hpp"
#include "setup/peers.hpp"
#include "setup/read_flow.hpp"

namespace trundle {
namespace {

SphereFile read_file(const Table& table, const std::string& path, InputFiles& files, Portion portion) {
  table.forbid({"region", "count", "fraction"}, "grains come from a 'file' or fill a 'region', not both");
  table.forbid({"mass", "mix", "settled", "velocity"}, "is for grains that fill a 'region'");
  const std::optional<Field> unit = table.find("unit");
  SphereFile file = files.shared(table, {"file", "unit"}, [&] {
    return read_sphere_file(path, unit ? std::optional(unit->length_unit()) : std::nullopt, portion);
  });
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
    return file.material.assign(file.position.size(), material_of(table, materials, Materials::kPlain));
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
  if (file.id_range && (is_first || file.id_range->first > last_used)) return;
  file.id.resize(file.position.size());
  for (std::size_t i = 0; i < file.id.size(); ++i)
    file.id[i] = last_used + 1 + (file.row.empty() ? i : file.row[i]);
  file.id_range = {last_used + 1, last_used + file.count};
}

double mass_of(const SphereFile& file, std::size_t i, const Materials& materials) {
  if (!file.mass.empty()) return file.mass[i];
  return (file.density.empty() ? materials[file.material[i]].density : file.density[i]) *
         sphere_volume(file.radius[i]);
}

void append(const SphereFile& file, const std::string& path, const Model& model, Particles& grains) {
  grains.reserve(file.position.size(), 0);
  for (std::size_t i = 0; i < file.position.size(); ++i) {
    const double mass = mass_of(file, i, model.materials);
    const bool moves = file.fixed[i] == 0;
    if (!((mass > 1e-50 || !moves) && mass < 1e50)) {
      refuse({path, file.line[i]},
             fmt::format("a sphere of radius {} has a mass of {}; a point needs a 'mass' column",
                         si_text(file.radius[i], dim::kLength), si_text(mass, dim::kMass)));
    }
    const Motion motion{moves && !file.velocity.empty() ? file.velocity[i] : Vec3{},
                        moves && !file.spin.empty() ? file.spin[i] : Vec3{}};
    grains.add(model,
               {file.id[i], static_cast<MaterialIndex>(file.material[i]), file.radius[i], mass, !moves,
                file.position[i], motion},
               std::nullopt);
  }
}

}  // namespace

GrainSet read_grains(const Field& field, Model& model, InputFiles& files, Start& start, GrainsRead& read) {
  const Table table = field.table({"material", "file", "unit", "radius", "fixed_types", "region", "count",
                                   "fraction", "mass", "mix", "settled", "velocity", "shape", "spheres"});
  const std::optional<Field> source = table.find("file");
  if (!source && !table.find("region")) table.refuse("needs a 'file' or a 'region'");
  if (!source) table.forbid({"unit", "fixed_types"}, "is for grains from a 'file'");
  const std::optional<std::uint32_t> clump = read_grain_shape(table, model);
  const std::size_t parts = clump ? model.clump_shapes[*clump].spheres.size() : 1;
  const std::string path = source ? files.resolve(*source).string() : "";
  const std::size_t room = (kMostGrains - read.count) / parts;
  const Portion portion = read.peers != nullptr ? read.peers->portion() : Portion{};
  SphereFile file = source ? read_file(table, path, files, portion)
                           : read_filling(table, model, files, start, clump, room, read.peers);
  if (file.count > room) {
    table.refuse(
        fmt::format("a scene may have at most {} grains, counting each sphere of a clump", kMostGrains));
  }
  // Not refused, since a run that lost all its grains writes such a final.csv.
  if (source && file.count == 0)
    start.warnings.push_back(source->origin().message("the file has no spheres"));
  if (source) complete_materials(table, model.materials, path, file);
  complete_fixed(table, file);
  complete_ids(start.last_id, read.count == 0 && start.last_id == 0, file);
  if (clump) {
    append_clumps(table, *clump, file, model, start.grains);
  } else {
    append(file, path, model, start.grains);
  }
  read.lines.reserve(start.grains.size());
  for (const std::uint32_t line : file.line) read.lines.insert(read.lines.end(), parts, line);
  read.count += parts * file.count;
  start.last_id = file.id_range->second;
  return {field.name(), field.origin(), path, file.id_range->first, start.last_id};
}

}  // namespace trundle
