#include "app/view/inspection.hpp"

#include <fmt/format.h>

#include "app/view/contact_edits.hpp"
#include "app/view/start_edits.hpp"
#include "app/view/typed.hpp"
#include "io/document/toml_writer.hpp"
#include "setup/describe_pair.hpp"
#include "trundle/errors.hpp"

namespace trundle::view {
namespace {

using page::Json;

Json given_in(const Node::Table& table, const std::vector<std::string>& keys) {
  Json given = Json::object();
  for (const std::string& key : keys) {
    if (table.contains(key)) given[key] = typed_text(table.at(key));
  }
  return given;
}

// As lines of TOML.
Json keys_besides(const Node::Table& table, const std::vector<std::string>& shown) {
  constexpr std::size_t kLongest = 200;
  Json lines = Json::array();
  for (const auto* entry : in_order(table)) {
    if (std::ranges::count(shown, entry->first) > 0) continue;
    const std::string value = toml_value(entry->second);
    lines.push_back(fmt::format("{} = {}", entry->first, value.size() > kLongest ? "..." : value));
  }
  return lines;
}

std::string inertia_text(const Matrix3& inertia) {
  const auto [least, middle, most] = eigenvalues(inertia);
  if (most - least <= 1e-9 * most) return si_text(most, dim::kInertia);
  return fmt::format("{:.3g}, {:.3g}, {:.3g} kg m^2", inertia.x.x, inertia.y.y, inertia.z.z);
}

// What the mass and the inertia are if their boxes are blank. A load comes on top of both.
Json usual_mass(const Path& path, const Node& table, const LiveRun& run) {
  Json holds = Json::object();
  InputFiles files(run.document().file);
  for (const std::string key : {"mass", "inertia"}) {
    Node bare = table;
    for (const char* other : {key.c_str(), "load", "on", "rolling"}) erase(bare, Path{other});
    try {
      const Body body = run.read_start(path, bare, files);
      holds[key] = key == "mass" ? si_text(body.mass, dim::kMass) : inertia_text(body.inertia);
    } catch (const InputError&) {
      holds[key] = "required";  // As for a point, or an open mesh.
    }
  }
  return holds;
}

Json start_texts(const Node& table, const Body& start) {
  const std::array<const Node*, 3> written = written_start(table, start);
  Json texts = Json::array();
  for (std::size_t axis = 0; axis < 3; ++axis)
    texts.push_back(written[axis] != nullptr ? typed_text(*written[axis])
                                             : fmt::format("{:.4g}", start.position[axis]));
  return texts;
}

// Of the keys that change what the boxes mean.
Json remarks_on(const Node& root, const Node& table, const Body& start) {
  Json remarks = Json::array();
  if (const std::string support = text_of(table, "on"); !support.empty())
    remarks.push_back(
        fmt::format("It starts on {}. A new x or y moves it along, and a new z lifts it off.", support));
  if (!tables_naming(root, {"joint"}, "between", start.name).empty())
    remarks.push_back("A new start moves it alone, and its joints stay where they are.");
  if (start.fixed) remarks.push_back("It is fixed, so it never moves, whatever its mass.");
  if (start.rail) remarks.push_back("It slides on a rail through its start, and does not turn.");
  if (start.load_offset)
    remarks.push_back(fmt::format("Its load adds to the mass and the inertia: in all it has {}.",
                                  si_text(start.mass, dim::kMass)));
  if (value_of(table, "inertia") != nullptr)
    remarks.push_back("Its inertia is given, so it does not follow the mass. Blank it if it should.");
  return remarks;
}

Json pair_holds(const Materials& materials, MaterialIndex a, MaterialIndex b) {
  Json holds = Json::object();
  for (const PairRow& row : pair_rows(materials, a, b)) {
    if (std::ranges::count(kEditedContactKeys, row.key) > 0)
      holds[row.key] = row.value.substr(0, row.value.find(", so"));
  }
  return holds;
}

Json inspect_material(const std::string& name, const LiveRun& run) {
  const Node& root = run.document().root;
  const Materials& materials = run.model().materials;
  const MaterialIndex own = name.empty() ? Materials::kPlain : materials.named(name, {});
  Json against = Json::array();
  for (const auto& [a, b] : run.pairs()) {
    if (a != own && b != own) continue;
    const MaterialIndex other = a == own ? b : a;
    const Node::Table& pair = table_at(root, path_of_pair(root, name, materials[other].name));
    against.push_back({{"name", material_title(materials, other)},
                       {"is_named", !materials[other].name.empty()},
                       {"given", given_in(pair, kEditedContactKeys)},
                       {"holds", pair_holds(materials, own, other)},
                       {"others", keys_besides(pair, kEditedContactKeys)}});
  }
  const Node::Table& table = table_at(root, {"material", name});
  // A rigid surface sets no key, so against it the material's own hold.
  return {{"name", name},
          {"given", given_in(table, kEditedContactKeys)},
          {"holds", pair_holds(materials, own, Materials::kRigid)},
          {"others", keys_besides(table, kEditedContactKeys)},
          {"against", against}};
}

}  // namespace

Json inspect_body(const std::string& name, const LiveRun& run) {
  const Node& root = run.document().root;
  const Body& start = run.start_of(name);
  const std::optional<Path> path = find_body(root, name);
  if (!path) return nullptr;
  const Node& table = *find(root, *path);
  Json materials = Json::array();
  if (start.radius > 0) {
    for (const std::string& material : materials_of(table))
      materials.push_back(inspect_material(material, run));
  }
  return {{"given", given_in(table_at(table, {}), {"mass", "inertia"})},
          {"holds", usual_mass(*path, table, run)},
          {"others", keys_besides(table_at(table, {}), {"mass", "inertia", "position", "material"})},
          {"start", start_texts(table, start)},
          {"remarks", remarks_on(root, table, start)},
          {"materials", materials}};
}

}  // namespace trundle::view
