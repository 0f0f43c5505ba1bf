#pragma once

#include "io/sdf/materials.hpp"

namespace trundle::sdf {

/// Adds a moving link to the scene as a ball or a body, and a static one as a surface for each collision.
void write_link(const Link& link, const MaterialSet& materials, Node& root);

}  // namespace trundle::sdf
