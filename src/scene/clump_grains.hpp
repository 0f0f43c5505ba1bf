#pragma once

#include "formats/sphere_file.hpp"
#include "geometry/solids/solid.hpp"
#include "scene/model.hpp"

namespace trundle {

/// A clump takes some kilobytes.
inline constexpr std::size_t kMostClumps = 1'000'000;

/// The clump that a [grains] table gives its grains as their shape; null if they are spheres.
std::shared_ptr<const Solid> read_grain_shape(const Table& table);

/// Appends a clump for each sphere of a completed file, turned at random and scaled to just fit in it.
void append_clumps(const Table& table, const Solid& shape, const SphereFile& file, const Model& model,
                   std::vector<Ball>& balls);

}  // namespace trundle
