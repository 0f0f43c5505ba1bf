// Changing where a body starts. Its `on` would overrule a position, and others may stand on it.
#pragma once

#include <array>

#include "app/view/live_run.hpp"
#include "app/view/scene_tables.hpp"

namespace trundle::view {

/// For each coordinate, what the scene writes if the body does start there, and else null.
std::array<const Node*, 3> written_start(const Node& table, const Body& start);

/// Sets the coordinates that are given. The body stays `on` its support if z is not among them and it can
/// rest there, and what stands on it moves with it. Returns a sentence for the user if it has left its
/// support.
std::optional<std::string> move_start(Node& root, const std::string& name,
                                      const std::array<std::optional<Node>, 3>& given, const LiveRun& run);

/// The tables of the balls and bodies that start on this one.
std::vector<Path> riders_of(const Node& root, const std::string& name);

/// Replaces `on` and `rolling` with the position and the motion that they gave.
void unseat(Node& root, const Path& body, const Body& start);

}  // namespace trundle::view
