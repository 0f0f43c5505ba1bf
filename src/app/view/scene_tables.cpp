#include "app/view/scene_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace trundle::view {
namespace {

bool has_name(const Node& node, const std::string& name) {
  if (const auto* list = std::get_if<Node::List>(&node.value))
    return std::ranges::any_of(*list, [&](const Node& item) { return has_name(item, name); });
  const auto* text = std::get_if<std::string>(&node.value);
  return text != nullptr && *text == name;
}

}  // namespace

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

const Node* value_of(const Node& table, const std::string& key) { return find(table, {&key, 1}); }

std::string text_of(const Node& table, const std::string& key) {
  const Node* node = value_of(table, key);
  const auto* text = node == nullptr ? nullptr : std::get_if<std::string>(&node->value);
  return text == nullptr ? "" : *text;
}

void erase(Node& root, std::span<const std::string> path, bool prunes) {
  auto* table = std::get_if<Node::Table>(&root.value);
  if (table == nullptr || !table->contains(path[0])) return;
  if (path.size() > 1) {
    erase(table->at(path[0]), path.subspan(1), prunes);
    if (!prunes || !table_at(root, {path[0]}).empty()) return;
  }
  // The entries after it move up, so that the next one to be added comes last.
  const std::size_t order = table->extract(path[0]).mapped().order;
  for (auto& [key, entry] : *table) entry.order -= entry.order > order ? 1 : 0;
}

std::string unused_name(const Node& root, const std::string& stem, const std::vector<std::string>& kinds) {
  for (std::size_t number = 1;; ++number) {
    std::string name = number == 1 ? stem : fmt::format("{}_{}", stem, number);
    const auto has_it = [&](const std::string& kind) { return table_at(root, {kind}).contains(name); };
    if (std::ranges::none_of(kinds, has_it)) return name;
  }
}

std::optional<Path> find_body(const Node& root, const std::string& name) {
  for (const char* kind : {"ball", "body"}) {
    if (table_at(root, {kind}).contains(name)) return Path{kind, name};
  }
  return std::nullopt;
}

Path path_of_body(const Node& root, const std::string& name) {
  if (std::optional<Path> path = find_body(root, name)) return std::move(*path);
  refuse({},
         fmt::format("{} is no [ball] or [body] of the scene, and cannot be edited here", quoted_text(name)));
}

std::vector<Path> tables_naming(const Node& root, const std::vector<std::string>& kinds,
                                const std::string& key, const std::string& name) {
  std::vector<Path> paths;
  for (const std::string& kind : kinds) {
    for (const auto& [title, table] : table_at(root, {kind})) {
      const Node* value = value_of(table, key);
      if (value != nullptr && has_name(*value, name)) paths.push_back({kind, title});
    }
  }
  return paths;
}

}  // namespace trundle::view
