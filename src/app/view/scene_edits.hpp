// The changes that the page can make to a scene. None can name a file. The outcome is left to be checked.
#pragma once

#include <optional>

#include "io/document/document.hpp"

namespace trundle::view {

/// What a user typed: a bare number, or else text such as a quantity.
Node typed_value(const std::string& text);
/// As a user would type it. Empty for what is not a single value.
std::string typed_text(const Node& node);

/// The keys that can be edited: those of the body itself, and those of its contacts.
extern const std::vector<std::string> kBodyKeys, kContactKeys;

/// Where the table of a ball or body is. Refuses a name that has none, as a walker's.
std::vector<std::string> path_of_body(const Node& root, const std::string& name);

/// The value that the scene gives one of those keys, or null.
const Node* given_value(const Node& root, const std::string& name, const std::string& key);

/// With no value, the key goes back to its default. A contact key is set for this body alone, against
/// everything: it gets a material of its own if it shares one.
void set_value(Node& root, const std::string& name, const std::string& key, const std::optional<Node>& value);

/// Throws InputError for what is no length.
double size_in_metres(const Node& size);

struct Newcomer {
  bool is_box;
  Node size, mass, position;
  std::optional<std::string> surface;  ///< To stand on.
};

/// Adds a sphere or a box with a material of its own, and returns its name.
std::string insert_body(Node& root, const Newcomer& newcomer);
/// With its joints and springs.
void remove_body(Node& root, const std::string& name);

}  // namespace trundle::view
