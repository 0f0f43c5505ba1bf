#pragma once

#include "io/sdf/link.hpp"

namespace trundle::sdf {

/// Adds a [force] for a moving link's false <gravity> and for its <velocity_decay>, or rejects them.
void write_link_forces(const Link& link, const Element& physics, Node& root, Report& report);

}  // namespace trundle::sdf
