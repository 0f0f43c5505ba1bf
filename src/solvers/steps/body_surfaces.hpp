// The contacts of named balls and bodies with surfaces, one at a time.
#pragma once

#include "solvers/steps/load_paths.hpp"
#include "state/state.hpp"

namespace trundle {

/// Takes the bodies back into a periodic cell, and lists the faces that each may touch.
void find_faces_of_bodies(const Model& model, State& state, double skin);

/// Finds the bodies' contacts with those faces, and adds their forces to the loads, all but rigid friction.
StiffnessRate add_surface_forces(const Model& model, const LoadPaths& paths, State& state);

/// Applies rigid friction to the body's next motion. Returns true if it neither slides, rolls nor spins any
/// more.
bool resist_on_surfaces(const StepContext& context, const Sphere& whole, BodyDynamics& body);

/// A body whose centre has reached a surface.
std::optional<Collapse> find_collapse_into_surface(const Model& model, const Bodies& bodies);

}  // namespace trundle
