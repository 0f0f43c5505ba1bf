#pragma once

#include <map>

#include "collision/size_class.hpp"
#include "collision/sphere_grid.hpp"

namespace trundle {

/// Chooses the levels of a grid and their cells. A sphere belongs to the last level whose `largest_radius` is
/// not below its own. There are at most a few cells for each sphere, wherever the spheres are.
std::vector<GridLevel> lay_out_grid(std::span<const Quad<double>> spheres, double skin,
                                    const PeriodicCell& cell, const Workers& workers);

/// By octave.
using SizeClasses = std::map<std::uint64_t, SizeClass, std::greater<>>;
using CentresAt = std::function<std::vector<Vec3>(std::span<const std::uint32_t> indices)>;

/// The same for `count` spheres that are kept elsewhere.
std::vector<GridLevel> lay_out_grid(const SizeClasses& classes, std::size_t count,
                                    const CentresAt& centres_at, double skin, const PeriodicCell& cell);

}  // namespace trundle
