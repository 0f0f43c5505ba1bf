#pragma once

#include "geometry/solids/solid.hpp"
#include "scene/field.hpp"

namespace trundle {

/// Reads a body's `shape` and the keys that go with it.
std::shared_ptr<const Solid> read_solid(const Table& table);

/// Reads a list of `[x, y, z, radius]`.
std::shared_ptr<const Solid> read_clump(const Field& spheres);

}  // namespace trundle
