#include "io/document/serialise.hpp"

namespace trundle {

namespace {

void serialise_path(Archive& archive, std::filesystem::path& path) {
  std::string text = path.string();
  archive(text);
  path = text;
}

template <std::size_t Kind>
auto& as(Node& node) {
  return node.value.index() == Kind ? std::get<Kind>(node.value) : node.value.emplace<Kind>();
}

void serialise_node(Archive& archive, Node& node) {
  static_assert(std::variant_size_v<decltype(node.value)> == 5);
  std::size_t kind = node.value.index();
  archive(kind, node.order);
  archive(node.where);
  if (kind == 0) {
    std::vector<std::string> keys;
    for (const auto& [key, entry] : as<0>(node)) keys.push_back(key);
    archive(keys);
    for (const std::string& key : keys) serialise_node(archive, as<0>(node)[key]);
  }
  if (kind == 1) serialise_each(archive, as<1>(node), [&](Node& item) { serialise_node(archive, item); });
  if (kind == 2) archive(as<2>(node));
  if (kind == 3) archive(as<3>(node));
  if (kind == 4) archive(as<4>(node));
}

}  // namespace

void serialise(Archive& archive, Location& where) { archive(where.file, where.line); }

void serialise(Archive& archive, Document& document) {
  serialise_node(archive, document.root);
  serialise_path(archive, document.file);
  serialise_each(archive, document.included,
                 [&](std::filesystem::path& path) { serialise_path(archive, path); });
  serialise_each(archive, document.remarks,
                 [&](Remark& remark) { archive(remark.where, remark.text, remark.key); });
}

}  // namespace trundle
