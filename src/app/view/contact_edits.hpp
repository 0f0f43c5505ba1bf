// Changing how one body meets others, and no other body. The outcome is left to be checked.
#pragma once

#include "app/view/scene_tables.hpp"

namespace trundle::view {

/// Those that the page can edit.
extern const std::vector<std::string> kEditedContactKeys;

/// The names of a body's materials, of which only one of parts has several. An empty name stands for none.
std::vector<std::string> materials_of(const Node& body);

/// Where the [contact] table of two materials is, or would be.
Path path_of_pair(const Node& root, const std::string& a, const std::string& b);

struct ContactEdit {
  std::size_t material = 0;            ///< Among `materials_of` the body.
  std::optional<std::string> against;  ///< The other material of a [contact] table, or none for the material.
  std::map<std::string, std::optional<Node>> values;  ///< A key with no value is taken away.
};

/// A body that shares the material first gets a copy of it, and of its [contact] tables.
void edit_contact(Node& root, const std::string& body, const ContactEdit& edit);

}  // namespace trundle::view
