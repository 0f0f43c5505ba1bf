#pragma once

#include "collision/body_shape.hpp"
#include "io/document/field.hpp"

namespace trundle {

/// Reads a body's `shape` and the keys that go with it.
std::shared_ptr<const BodyShape> read_solid(const Table& table);

/// Reads a list of `[x, y, z, radius]`.
std::shared_ptr<const BodyShape> read_clump(const Field& spheres);

}  // namespace trundle
