// The slope of a bed. The bed is cut into upright columns, and a plane, a cone or a ridge is fitted to the
// highest grain of each, leaving out the rounded top and the toe.
#pragma once

#include <span>

#include "core/math/quad.hpp"

namespace trundle {

/// In radians from the level, for spheres with a radius above 0. `up` has length 1. 0 if there are too few.
double slope_of_free_surface(std::span<const Quad<double>> spheres, const Vec3& up);

}  // namespace trundle
