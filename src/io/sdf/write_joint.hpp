#pragma once

#include "io/sdf/joint.hpp"

namespace trundle::sdf {

/// Adds a [joint] to the scene, unless neither of its links moves.
void write_joint(const Joint& joint, Node& root);

}  // namespace trundle::sdf
