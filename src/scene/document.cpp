#include "scene/document.hpp"

#include <algorithm>

namespace trundle {

void assign(Node& root, std::span<const std::string> path, Node value) {
  auto* table = std::get_if<Node::Table>(&root.value);
  if (path.empty()) {
    auto* entries = std::get_if<Node::Table>(&value.value);
    if (table == nullptr || entries == nullptr) {
      root = {std::move(value.value), std::move(value.where), root.order};
      return;
    }
    std::vector<Node::Table::value_type*> in_order;
    for (auto& entry : *entries) in_order.push_back(&entry);
    std::ranges::sort(in_order, {}, [](const auto* entry) { return entry->second.order; });
    for (auto* entry : in_order) assign(root, {&entry->first, 1}, std::move(entry->second));
    return;
  }
  if (table == nullptr) {
    root = {Node::Table{}, value.where, root.order};
    table = &std::get<Node::Table>(root.value);
  }
  Node& child = table->try_emplace(path[0], Node{Node::Table{}, value.where, table->size()}).first->second;
  assign(child, path.subspan(1), std::move(value));
}

}  // namespace trundle
