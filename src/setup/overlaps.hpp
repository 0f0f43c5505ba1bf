#pragma once

#include <functional>

#include "state/start.hpp"

namespace trundle {

/// Refuses spheres that start deep in one another or in a surface, and warns of a milder overlap.
/// `lines` holds the line of each grain in its file. A caller that has only some of the grains gives
/// `is_deepest`, which is asked twice whether an overlap, as a share of a radius, is the one to report.
void check_overlaps(const Model& model, double time, std::span<const Body> bodies, const Particles& grains,
                    std::span<const std::uint32_t> lines, std::vector<std::string>& warnings,
                    const std::function<bool(double)>& is_deepest = {});

}  // namespace trundle
