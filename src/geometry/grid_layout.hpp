#pragma once

#include "geometry/sphere_grid.hpp"

namespace trundle {

/// Chooses the levels of a grid and their cells. A sphere belongs to the last level whose `largest_radius` is
/// not below its own. There are at most a few cells for each sphere, wherever the spheres are.
std::vector<GridLevel> lay_out_grid(std::span<const Quad<double>> spheres, double skin,
                                    const PeriodicCell& cell, const Workers& workers);

}  // namespace trundle
