#pragma once

#include <span>

#include "model/model.hpp"
#include "state/body.hpp"
#include "state/crowd.hpp"

namespace trundle {

/// Refuses a walker whom walls that never move or vanish keep from a goal, or a point of a route, that
/// stands. Returns the ways that it found.
std::shared_ptr<const walking::Charts> refuse_unreachable_goals(const Model& model,
                                                                std::span<const Body> bodies);

}  // namespace trundle
