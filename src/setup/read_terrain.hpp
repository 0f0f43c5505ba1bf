#pragma once

#include "language/library.hpp"
#include "setup/readers.hpp"

namespace trundle {

/// The shape of a [surface] table whose `shape` is "terrain".
TerrainShape read_terrain(const Table& table, const lang::Library& library, InputFiles& files);

}  // namespace trundle
