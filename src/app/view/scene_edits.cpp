#include "app/view/scene_edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/document/field.hpp"
#include "io/formats/cells.hpp"

namespace trundle::view {

const std::vector<std::string> kBodyKeys{"mass", "inertia", "position"};
const std::vector<std::string> kContactKeys{"restitution",        "friction",          "rolling_friction",
                                            "rolling_resistance", "twisting_friction", "patch_radius",
                                            "surface_radius"};

namespace {

using Path = std::vector<std::string>;

Path operator+(Path path, const std::string& key) {
  path.push_back(key);
  return path;
}

const Node::Table& table_at(const Node& root, const Path& path) {
  static const Node::Table none;
  const Node* node = find(root, path);
  const auto* table = node == nullptr ? nullptr : std::get_if<Node::Table>(&node->value);
  return table == nullptr ? none : *table;
}

// The entries after it move up, so that the next one to be added comes last.
void erase(Node& node, std::span<const std::string> path) {
  auto* table = std::get_if<Node::Table>(&node.value);
  if (table == nullptr || !table->contains(path[0])) return;
  if (path.size() > 1) return erase(table->at(path[0]), path.subspan(1));
  const std::size_t order = table->extract(path[0]).mapped().order;
  for (auto& [key, entry] : *table) entry.order -= entry.order > order ? 1 : 0;
}

std::optional<std::string> material_of(const Node& table) {
  const Node* node = find(table, Path{"material"});
  return node == nullptr ? std::nullopt : std::optional(typed_text(*node));
}

std::size_t users_of(const Node& root, const std::string& material) {
  std::size_t count = 0;
  for (const auto& [kind, tables] : table_at(root, {})) {
    for (const auto& [name, table] : table_at(tables, {})) {
      // A file of grains may name any material.
      const bool may_name_it = kind == "grains" && find(table, Path{"file"}) != nullptr;
      count += material_of(table) == material || may_name_it ? 1 : 0;
    }
  }
  return count;
}

std::vector<Path> contacts_of(const Node& root, const std::string& material) {
  std::vector<Path> paths;
  for (const auto& [a, others] : table_at(root, {"contact"})) {
    for (const auto& [b, keys] : table_at(others, {})) {
      if (a == material || b == material) paths.push_back({"contact", a, b});
    }
  }
  return paths;
}

std::string unused_name(const Node& root, const std::string& stem, const std::vector<std::string>& kinds) {
  for (std::size_t number = 1;; ++number) {
    std::string name = number == 1 ? stem : fmt::format("{}_{}", stem, number);
    const auto has_it = [&](const std::string& kind) { return table_at(root, {kind}).contains(name); };
    if (std::ranges::none_of(kinds, has_it)) return name;
  }
}

std::string own_material(Node& root, const Path& body) {
  const std::optional<std::string> shared = material_of(*find(root, body));
  if (shared && users_of(root, *shared) == 1) return *shared;
  std::string own = unused_name(root, body[1], {"material"});
  assign(root, Path{"material", own}, shared ? *find(root, Path{"material", *shared}) : Node{});
  assign(root, body + "material", {own});
  if (!shared) return own;
  for (const Path& pair : contacts_of(root, *shared))
    assign(root, Path{"contact", own, pair[pair[1] == *shared ? 2 : 1]}, *find(root, pair));
  return own;
}

// Of two keys that say the same in different ways, a table may have only one.
std::string rival_of(const std::string& key) {
  for (const auto& [a, b] :
       {std::pair("rolling_friction", "rolling_resistance"), std::pair("patch_radius", "surface_radius")}) {
    if (key == a || key == b) return key == a ? b : a;
  }
  return key;
}

// A [contact] table would win over the material, so those are changed with it.
std::vector<Path> contact_tables(const Node& root, const std::string& material) {
  std::vector<Path> tables = contacts_of(root, material);
  tables.insert(tables.begin(), {"material", material});
  return tables;
}

}  // namespace

Node typed_value(const std::string& text) {
  if (const std::optional<double> number = parse_number(trimmed(text))) return {*number};
  return {std::string(trimmed(text))};
}

std::string typed_text(const Node& node) {
  if (const auto* number = std::get_if<double>(&node.value)) return fmt::format("{}", *number);
  const auto* text = std::get_if<std::string>(&node.value);
  return text == nullptr ? "" : *text;
}

Path path_of_body(const Node& root, const std::string& name) {
  for (const char* kind : {"ball", "body"}) {
    if (table_at(root, {kind}).contains(name)) return {kind, name};
  }
  refuse({},
         fmt::format("{} is no [ball] or [body] of the scene, and cannot be edited here", quoted_text(name)));
}

const Node* given_value(const Node& root, const std::string& name, const std::string& key) {
  const Path body = path_of_body(root, name);
  if (std::ranges::count(kBodyKeys, key) > 0) return find(root, body + key);
  const std::optional<std::string> material = material_of(*find(root, body));
  return material ? find(root, Path{"material", *material, key}) : nullptr;
}

void set_value(Node& root, const std::string& name, const std::string& key,
               const std::optional<Node>& value) {
  const Path body = path_of_body(root, name);
  const bool is_of_body = std::ranges::count(kBodyKeys, key) > 0;
  if (!is_of_body && std::ranges::count(kContactKeys, key) == 0)
    refuse({}, fmt::format("the key {} cannot be edited here", quoted_text(key)));
  for (const Path& table :
       is_of_body ? std::vector<Path>{body} : contact_tables(root, own_material(root, body))) {
    if (!value) {
      erase(root, table + key);
      continue;
    }
    if (rival_of(key) != key) erase(root, table + rival_of(key));
    assign(root, table + key, *value);
  }
}

double size_in_metres(const Node& size) {
  return Field(size, "size", "size").number(dim::kLength, Range::kPositive);
}

std::string insert_body(Node& root, const Newcomer& newcomer) {
  std::string name =
      unused_name(root, newcomer.is_box ? "box" : "sphere",
                  {"ball", "body", "walker", "crowd", "grains", "source", "surface", "material"});
  // As in Gazebo, it starts with a friction of 1 and with no torsional friction.
  for (const auto& [key, value] :
       {std::pair("restitution", 0.2), std::pair("friction", 1.0), std::pair("twisting_friction", 0.0)})
    assign(root, Path{"material", name, key}, {value});
  const Path body{newcomer.is_box ? "body" : "ball", name};
  if (newcomer.is_box) {
    assign(root, body + "shape", {std::string("box")});
    assign(root, body + "size", {Node::List(3, newcomer.size)});
  } else {
    assign(root, body + "radius", {size_in_metres(newcomer.size) / 2});
  }
  assign(root, body + "mass", newcomer.mass);
  assign(root, body + "material", {name});
  assign(root, body + "position", newcomer.position);
  if (newcomer.surface) assign(root, body + "on", {*newcomer.surface});
  return name;
}

void remove_body(Node& root, const std::string& name) {
  erase(root, path_of_body(root, name));
  std::vector<Path> ties;
  for (const char* kind : {"joint", "spring"}) {
    for (const auto& [tie, keys] : table_at(root, {kind})) {
      const auto& between = std::get<Node::List>(find(keys, Path{"between"})->value);
      if (std::ranges::count(between, name, typed_text) > 0) ties.push_back({kind, tie});
    }
  }
  for (const Path& tie : ties) erase(root, tie);
}

}  // namespace trundle::view
