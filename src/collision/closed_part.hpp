#pragma once

#include <memory>

#include "collision/mesh.hpp"

namespace trundle {

/// Hairline cracks are common in drawn parts, and do no harm.
bool is_nearly_closed(const Mesh& mesh);

/// As much of a mesh as has an inside: all of it, or a screw's shaft without its flight. Null if none has.
std::shared_ptr<const Mesh> closed_part(const std::shared_ptr<const Mesh>& mesh);

}  // namespace trundle
