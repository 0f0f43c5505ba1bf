// Between the movers of the solver for stiff bodies and the State's bodies, which all else reads.
#pragma once

#include "state/state.hpp"

namespace trundle::rigid {

/// A mover for each body as it now stands. Those among `before` keep their contacts and their time of rest.
std::vector<Mover> movers_of(const Bodies& bodies, std::vector<Mover> before);

/// Gives a body the pose and the motion of its mover.
void show_motion(const Mover& mover, Body& body, BodyDynamics& dynamics);

/// Gives the bodies the movers' contacts and rest. A contact has its force, but no depth or energy.
void show_contacts(std::span<const Mover> movers, Bodies& bodies);

void show_joints(const Model& model, std::span<const JointState> joints, std::vector<JointReading>& readings);

}  // namespace trundle::rigid
