#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <variant>
#include <vector>

#include "base/location.hpp"

namespace trundle {

/// A value of a scene as the user wrote it, before anything is checked.
struct Node {
  using List = std::vector<Node>;
  using Table = std::map<std::string, Node, std::less<>>;

  std::variant<Table, List, double, bool, std::string> value;
  Location where;
  std::size_t order = 0;  ///< Among the entries of its table.
};

/// What every front end builds, and `read_setup` checks.
struct Document {
  Node root;                   ///< A table.
  std::filesystem::path file;  ///< Paths in the scene start from its folder. Empty if there is no file.
};

/// Puts `value` under a path of keys, making tables on the way. A table is merged into one that is there.
void assign(Node& root, std::span<const std::string> path, Node value);

}  // namespace trundle
