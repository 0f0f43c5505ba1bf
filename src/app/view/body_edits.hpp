// Adding and removing bodies. Nothing here can name a file. The outcome is left to be checked.
#pragma once

#include "app/view/live_run.hpp"

namespace trundle::view {

/// Throws InputError for what is no length.
double size_in_metres(const Node& size);

struct Newcomer {
  bool is_box;
  Node size, mass, position;
  std::optional<std::string> surface;  ///< To stand on.
};

/// Adds a sphere or a box with a material of its own, and returns its name.
std::string insert_body(Node& root, const Newcomer& newcomer);

/// With its joints and springs, and the forces that act on it alone. What stood on it keeps its start.
/// Returns a sentence that tells the user what has gone.
std::string remove_body(Node& root, const std::string& name, const LiveRun& run);

}  // namespace trundle::view
