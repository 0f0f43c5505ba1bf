// The `shape` of a surface, a region, a body or a part, with that shape's keys.
#pragma once

#include "setup/readers.hpp"

namespace trundle {

/// Those that a body or a part can have.
inline const std::vector<std::string> kSolidShapes{"box", "cylinder", "capsule", "cone", "ellipsoid", "mesh"};

/// The given keys, and those of every shape.
std::vector<std::string> with_shape_keys(std::vector<std::string> keys);

/// As read_shape, for a body or a part. Those that name the same mesh share it.
Shape read_moving_shape(const Table& table, const Model& model, InputFiles& files);

}  // namespace trundle
