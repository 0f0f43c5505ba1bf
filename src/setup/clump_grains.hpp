#pragma once

#include "collision/body_shape.hpp"
#include "io/document/field.hpp"
#include "io/formats/sphere_file.hpp"
#include "model/model.hpp"

namespace trundle {

/// A clump takes some kilobytes.
inline constexpr std::size_t kMostClumps = 1'000'000;

/// The clump that a [grains] table gives its grains as their shape; null if they are spheres.
std::shared_ptr<const BodyShape> read_grain_shape(const Table& table);

/// Appends a clump for each sphere of a completed file, turned at random and scaled to just fit in it.
void append_clumps(const Table& table, const BodyShape& shape, const SphereFile& file, const Model& model,
                   std::vector<Body>& balls);

}  // namespace trundle
