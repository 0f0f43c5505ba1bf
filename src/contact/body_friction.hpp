// Rigid friction for one body or clump, or one ball that is loaded or on a rail, on any number of surfaces.
#pragma once

#include "state/rigid_body.hpp"
#include "state/surface_contact.hpp"
#include "state/surfaces.hpp"

namespace trundle {

/// A contact of a body, which acts at `lever` from the centre that the body is seen from.
struct LeveredContact {
  SurfaceContact* contact;
  Vec3 lever;
};

/// As resist_rigidly for a sphere. All the contacts are rigid, and there is at least one.
bool resist_rigidly(const StepContext& context, const Sphere& whole, RigidBody& body,
                    std::span<const LeveredContact> contacts, Load& load, Motion& next);

}  // namespace trundle
