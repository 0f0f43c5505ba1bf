#pragma once

#include <span>

#include "state/start.hpp"

namespace trundle {

/// The lines that `trundle check` prints for a ball or a body.
std::vector<std::string> ball_lines(const Body& ball);

}  // namespace trundle
