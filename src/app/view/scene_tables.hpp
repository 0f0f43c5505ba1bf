// Finding one's way in a scene that has been checked, to edit it.
#pragma once

#include <optional>

#include "io/document/document.hpp"

namespace trundle::view {

using Path = std::vector<std::string>;

Path operator+(Path path, const std::string& key);

/// Empty if there is none.
const Node::Table& table_at(const Node& root, const Path& path);
/// The value under a key of a table, or null.
const Node* value_of(const Node& table, const std::string& key);
/// Empty if the table has no text under that key.
std::string text_of(const Node& table, const std::string& key);

/// Takes a key away, and with it the tables on the way that it leaves empty if `prunes`.
void erase(Node& root, std::span<const std::string> path, bool prunes = false);

/// `stem`, with a number if a table of one of these kinds has that name.
std::string unused_name(const Node& root, const std::string& stem, const std::vector<std::string>& kinds);

/// Where the table of a ball or body is. A walker has none.
std::optional<Path> find_body(const Node& root, const std::string& name);
/// The same, but it refuses such a name.
Path path_of_body(const Node& root, const std::string& name);

/// The tables of these kinds whose `key` is that name, or a list that has it.
std::vector<Path> tables_naming(const Node& root, const std::vector<std::string>& kinds,
                                const std::string& key, const std::string& name);

}  // namespace trundle::view
