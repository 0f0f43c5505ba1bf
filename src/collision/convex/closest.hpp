#pragma once

#include "collision/convex/penetration.hpp"

namespace trundle {

/// As least_penetration, where either shape is a capsule, a cone or an ellipsoid. It also finds the `point`.
std::optional<Penetration> least_penetration_of_curved(const Convex& a, const Convex& b,
                                                       const Leeway& leeway);

}  // namespace trundle
