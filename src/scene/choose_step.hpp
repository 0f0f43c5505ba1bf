#pragma once

#include "scene/census.hpp"

namespace trundle {

/// The step for a scene: the given one, if it is stable, or else the longest that is accurate.
double choose_step(const Model& model, const Census& census, std::vector<std::string>& warnings);

}  // namespace trundle
