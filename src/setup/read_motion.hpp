#pragma once

#include "io/document/field.hpp"
#include "language/library.hpp"
#include "model/surface_motion.hpp"

namespace trundle {

/// Where a [surface] table puts its surface, and how that moves.
SurfaceMotion read_motion(const Table& table, const lang::Library& library);

}  // namespace trundle
