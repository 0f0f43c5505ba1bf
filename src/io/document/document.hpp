#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <variant>
#include <vector>

#include "core/location.hpp"

namespace trundle {

/// A value of a scene as the user wrote it, before anything is checked.
struct Node {
  using List = std::vector<Node>;
  using Table = std::map<std::string, Node, std::less<>>;

  std::variant<Table, List, double, bool, std::string> value;
  Location where;
  std::size_t order = 0;  ///< Among the entries of its table.
};

/// What a front end says of how it made the document.
struct Remark {
  Location where;
  std::string text;
  /// If not empty, the path of a key that came from `where`. Setting that key withdraws the remark.
  std::vector<std::string> key;
};

/// What every front end builds, and `read_setup` checks.
struct Document {
  Node root;                   ///< A table.
  std::filesystem::path file;  ///< Paths in the scene start from its folder. Empty if there is no file.
  std::vector<std::filesystem::path> included;  ///< The other files that it was made from.
  std::vector<Remark> remarks;
};

/// The remarks that still hold, as messages.
std::vector<std::string> standing_warnings(const Document& document);

/// The entries of a table as they were written.
std::vector<const Node::Table::value_type*> in_order(const Node::Table& table);

/// The value under a path of keys, or null.
const Node* find(const Node& root, std::span<const std::string> path);

/// Puts `value` under a path of keys, making tables on the way. A table is merged into one that is there.
void assign(Node& root, std::span<const std::string> path, Node value);

}  // namespace trundle
