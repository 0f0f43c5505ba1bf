#pragma once

#include "collision/body_points.hpp"
#include "state/body.hpp"

namespace trundle {

/// How far a body reaches from its centre in a direction.
double reach_toward(const Body& body, const Vec3& direction);

/// Where a body would press on a shape if its centre were at `position`, measured from there.
BodyPoints contacts_at(const Body& body, const Vec3& position, const Shape& shape, const Pose& pose);

}  // namespace trundle
