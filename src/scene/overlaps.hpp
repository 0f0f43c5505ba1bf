#pragma once

#include "scene/model.hpp"

namespace trundle {

/// Refuses spheres that start deep in one another or in a surface, and warns of a milder overlap.
/// `lines` holds the line of each grain in its file.
void check_overlaps(const Model& model, double time, std::span<const Ball> balls, const Grains& grains,
                    std::span<const std::uint32_t> lines, std::vector<std::string>& warnings);

}  // namespace trundle
