#pragma once

#include "io/sdf/link.hpp"

namespace trundle::sdf {

/// If the world was made around a lone model, lifts that until none of its moving links is in the added
/// ground.
void stand_on_added_ground(Frame& world, const std::vector<Link>& links, const Resources& resources);

}  // namespace trundle::sdf
