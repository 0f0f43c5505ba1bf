#include "io/document/document.hpp"

#include <algorithm>

namespace trundle {

const Node* find(const Node& root, std::span<const std::string> path) {
  if (path.empty()) return &root;
  const auto* table = std::get_if<Node::Table>(&root.value);
  if (table == nullptr) return nullptr;
  const auto found = table->find(path[0]);
  return found == table->end() ? nullptr : find(found->second, path.subspan(1));
}

std::vector<std::string> standing_warnings(const Document& document) {
  std::vector<std::string> warnings;
  for (const Remark& remark : document.remarks) {
    const Node* node = find(document.root, remark.key);
    if (remark.key.empty() || (node != nullptr && node->where.file == remark.where.file))
      warnings.push_back(located(remark.where, remark.text));
  }
  return warnings;
}

std::vector<const Node::Table::value_type*> in_order(const Node::Table& table) {
  std::vector<const Node::Table::value_type*> entries;
  for (const auto& entry : table) entries.push_back(&entry);
  std::ranges::sort(entries, {}, [](const auto* entry) { return entry->second.order; });
  return entries;
}

void assign(Node& root, std::span<const std::string> path, Node value) {
  auto* table = std::get_if<Node::Table>(&root.value);
  if (path.empty()) {
    auto* entries = std::get_if<Node::Table>(&value.value);
    if (table == nullptr || entries == nullptr) {
      root = {std::move(value.value), std::move(value.where), root.order};
      return;
    }
    for (const auto* entry : in_order(*entries))
      assign(root, {&entry->first, 1}, std::move(entries->at(entry->first)));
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
