#include "app/studies/varied_key.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/api/values.hpp"
#include "app/studies/amounts.hpp"
#include "core/overloaded.hpp"
#include "core/suggest.hpp"
#include "io/document/toml_reader.hpp"
#include "io/document/toml_writer.hpp"
#include "io/formats/cells.hpp"

namespace trundle::studies {
namespace {

bool is_axis(const std::string& part) { return part == "x" || part == "y" || part == "z"; }

std::size_t index_in(const Node::List& list, const std::string& part, const Origin& origin) {
  if (is_axis(part) && list.size() == 3) return part[0] - 'x';
  const std::uint64_t number = parse_whole_number(part).value_or(0);
  if (number == 0 || number > list.size()) {
    origin.refuse(fmt::format("{} is no item of this list; name one by {}a number from 1 to {}",
                              quoted_text(part), list.size() == 3 ? "x, y, z or " : "", list.size()));
  }
  return number - 1;
}

// Any name makes a new material or constant, so a misspelt one would change nothing and pass unseen.
void refuse_new_name(const Node& root, std::span<const std::string> path, const Origin& origin) {
  const bool is_named = path[0] != "world" && path[0] != "output" && path[0] != "contact";
  if (!is_named || path.size() < 2 || find(root, path.first(2)) != nullptr) return;
  const Node* kind = find(root, path.first(1));
  const auto* table = std::get_if<Node::Table>(kind != nullptr ? &kind->value : &root.value);
  std::vector<std::string> names;
  if (table != nullptr) {
    for (const auto& entry : *table) names.push_back(entry.first);
  }
  origin.refuse(fmt::format("unknown key: the scene has no {}; {}", dotted_key(path.first(2)),
                            suggestion(path[kind != nullptr ? 1 : 0], names)));
}

void mark_as_varied(Node& node) {
  node.where = {kVary};
  if (auto* list = std::get_if<Node::List>(&node.value)) std::ranges::for_each(*list, mark_as_varied);
}

}  // namespace

std::optional<Value> to_value(const Node& node) {
  using Maybe = std::optional<Value>;
  return std::visit(Overloaded{[](const Node::Table&) { return Maybe(); },
                               [](const Node::List& list) {
                                 std::vector<Value> items;
                                 for (const Node& item : list) {
                                   const Maybe value = to_value(item);
                                   if (!value) return Maybe();
                                   items.push_back(*value);
                                 }
                                 return Maybe(Value(std::move(items)));
                               },
                               [](const auto& plain) { return Maybe(Value(plain)); }},
                    node.value);
}

VariedKey::VariedKey(const Node& root, std::string key, bool is_list)
    : key_(std::move(key)), path_(split_key(key_)) {
  const Origin origin{{kVary}, key_};
  refuse_new_name(root, path_, origin);
  const Node* node = &root;
  for (std::string& part : path_) {
    // What the other parts of a vector are by default is known only to its reader.
    if (node == nullptr && is_axis(part) && !is_list && &part == &path_.back()) {
      origin.refuse(fmt::format("to vary one part of {0}, give all three in the scene, or with --set",
                                dotted_key(std::span(path_).first(path_.size() - 1))));
    }
    if (node == nullptr) continue;
    if (const auto* list = std::get_if<Node::List>(&node->value)) {
      const std::size_t index = index_in(*list, part, origin);
      part = std::to_string(index);
      node = &(*list)[index];
    } else {
      node = find(*node, {&part, 1});
    }
  }
  if (node != nullptr) given_ = to_value(*node);
}

bool VariedKey::overlaps(const VariedKey& other) const {
  const auto [own_end, other_end] = std::ranges::mismatch(path_, other.path_);
  return own_end == path_.end() || other_end == other.path_.end();
}

void VariedKey::set(Node& root, const Value& value) const {
  Node* node = &root;
  std::span<const std::string> rest = path_;
  for (; !rest.empty(); rest = rest.subspan(1)) {
    auto* table = std::get_if<Node::Table>(&node->value);
    if (auto* list = std::get_if<Node::List>(&node->value)) {
      node = &list->at(std::stoul(rest[0]));
    } else if (table != nullptr && table->contains(rest[0])) {
      node = &table->at(rest[0]);
    } else {
      break;
    }
  }
  Node changed = to_node(value);
  mark_as_varied(changed);
  assign(*node, rest, std::move(changed));
}

std::string VariedKey::assignment(const Node& root) const {
  std::span<const std::string> path = path_;
  while (find(root, path) == nullptr) path = path.first(path.size() - 1);
  const Node& node = *find(root, path);
  const auto* text = std::get_if<std::string>(&node.value);
  return dotted_key(path) + "=" + (text != nullptr ? *text : toml_value(node));
}

}  // namespace trundle::studies
