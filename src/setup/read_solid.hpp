#pragma once

#include "collision/body_shape.hpp"
#include "setup/readers.hpp"

namespace trundle {

/// The keys that read_solid may read, beside `material`.
std::vector<std::string> solid_keys();

/// Reads a body's `shape` and the keys that go with it, or its `parts`. Null if the list of those is empty.
std::shared_ptr<const BodyShape> read_solid(const Table& table, const Model& model, InputFiles& files);

/// Reads a list of `[x, y, z, radius]`.
std::shared_ptr<const BodyShape> read_clump(const Field& spheres);

}  // namespace trundle
