#include "app/view/contact_edits.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace trundle::view {

const std::vector<std::string> kEditedContactKeys{
    "restitution",       "friction",     "rolling_friction", "rolling_resistance",
    "twisting_friction", "patch_radius", "surface_radius"};

namespace {

// At any depth, since parts and mixes name materials too.
bool is_used_outside(const Node& body, const Node& node, const std::string& material) {
  if (&node == &body) return false;
  if (text_of(node, "material") == material) return true;
  const auto uses_it = [&](const Node& inner) { return is_used_outside(body, inner, material); };
  if (const auto* list = std::get_if<Node::List>(&node.value)) return std::ranges::any_of(*list, uses_it);
  return std::ranges::any_of(table_at(node, {}), uses_it, &Node::Table::value_type::second);
}

bool is_shared(const Node& root, const Node& body, const std::string& material) {
  // A file of grains may name any material.
  const auto has_file = [](const auto& grains) { return value_of(grains.second, "file") != nullptr; };
  return material.empty() || is_used_outside(body, root, material) ||
         std::ranges::any_of(table_at(root, {"grains"}), has_file);
}

void rename_material(Node& body, const std::string& from, const std::string& to) {
  if (text_of(body, "material") == from) assign(body, Path{"material"}, {to});
  if (from.empty() || value_of(body, "parts") == nullptr) return;
  for (Node& part : std::get<Node::List>(std::get<Node::Table>(body.value).at("parts").value))
    rename_material(part, from, to);
}

std::string own_material(Node& root, const Path& path, const std::string& material) {
  if (!is_shared(root, *find(root, path), material)) return material;
  std::string own = unused_name(root, path[1], {"material"});
  Node body = *find(root, path);
  rename_material(body, material, own);
  assign(root, path, std::move(body));
  assign(root, Path{"material", own}, material.empty() ? Node{} : *find(root, Path{"material", material}));
  for (const auto* other : in_order(table_at(root, {"material"}))) {
    const Node* pair = other->first == own ? nullptr : find(root, path_of_pair(root, material, other->first));
    if (pair != nullptr) assign(root, Path{"contact", own, other->first}, *pair);
  }
  return own;
}

// Of two keys that say the same in different ways, a table may have only one.
std::optional<std::string> rival_of(const std::string& key) {
  for (const auto& [a, b] :
       {std::pair("rolling_friction", "rolling_resistance"), std::pair("patch_radius", "surface_radius")}) {
    if (key == a || key == b) return key == a ? b : a;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> materials_of(const Node& body) {
  const std::string usual = text_of(body, "material");
  const Node* parts = value_of(body, "parts");
  if (parts == nullptr) return {usual};
  std::vector<std::string> names;
  for (const Node& part : std::get<Node::List>(parts->value)) {
    std::string name = value_of(part, "material") != nullptr ? text_of(part, "material") : usual;
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

Path path_of_pair(const Node& root, const std::string& a, const std::string& b) {
  return table_at(root, {"contact", b}).contains(a) ? Path{"contact", b, a} : Path{"contact", a, b};
}

void edit_contact(Node& root, const std::string& body, const ContactEdit& edit) {
  const Path path = path_of_body(root, body);
  const std::vector<std::string> materials = materials_of(*find(root, path));
  if (edit.material >= materials.size())
    refuse({}, fmt::format("{} has no such material", quoted_text(body)));
  const std::string own = own_material(root, path, materials[edit.material]);
  const Path table = edit.against ? path_of_pair(root, own, *edit.against) : Path{"material", own};
  for (const auto& [key, value] : edit.values) {
    if (std::ranges::count(kEditedContactKeys, key) == 0)
      refuse({}, fmt::format("the key {} cannot be edited here", quoted_text(key)));
    if (!value) {
      erase(root, table + key, edit.against.has_value());
      continue;
    }
    assign(root, table + key, *value);
    // If both are typed at once, the scene's check says so.
    if (const auto rival = rival_of(key); rival && !edit.values.contains(*rival)) erase(root, table + *rival);
  }
}

}  // namespace trundle::view
