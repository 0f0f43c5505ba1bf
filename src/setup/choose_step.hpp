#pragma once

#include "setup/statistics.hpp"

namespace trundle {

/// The step for a scene: the given one, if it is stable, or else the longest that is accurate.
/// `force_rate` is that of quickest_force_rate.
double choose_step(const Model& model, const Statistics& statistics, double force_rate,
                   std::vector<std::string>& warnings);

/// How long a step may become between impacts, in a scene without grains; 0 if it must keep its length.
double longest_step(const Model& model, double time, std::span<const Body> balls);

}  // namespace trundle
