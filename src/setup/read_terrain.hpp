#pragma once

#include "language/library.hpp"
#include "setup/readers.hpp"

namespace trundle {

/// The shape of a [surface] table whose `shape` is "terrain".
TerrainShape read_terrain(const Table& table, const lang::Library& library, InputFiles& files);

/// Surveys anew each formula's terrain whose cells are wider than `radius`, since a pit could hide in one.
void survey_terrains_for(double radius, const Table& scene, Model& model, InputFiles& files);

}  // namespace trundle
