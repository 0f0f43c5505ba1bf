#pragma once

#include "io/document/field.hpp"
#include "io/formats/sphere_file.hpp"
#include "state/particles.hpp"

namespace trundle {

/// Adds the clump that a [grains] or [source] table gives its grains to the model's shapes, and returns its
/// index. Empty if they are spheres.
std::optional<std::uint32_t> read_grain_shape(const Table& table, Model& model);

/// Appends a clump for each sphere of a completed file, scaled to just fit in it. Unless the file gives their
/// rotations, they are turned at random.
void append_clumps(const Table& table, std::uint32_t shape, const SphereFile& file, const Model& model,
                   Particles& grains);

}  // namespace trundle
