#pragma once

#include <span>

#include "model/model.hpp"

namespace trundle {

/// The lines that `trundle check` prints for a ball or a body.
std::vector<std::string> ball_lines(const Body& ball);

/// Its line for a set of clumps; empty if the set has none.
std::string clumps_text(const GrainSet& set, std::span<const Body> balls);

}  // namespace trundle
