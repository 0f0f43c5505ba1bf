// What the solvers cannot do is refused here, by its key.
#pragma once

#include "io/document/field.hpp"
#include "state/start.hpp"

namespace trundle {

/// Reads `solver` and `tolerance`. The precise solver takes still surfaces other than meshes, and named balls
/// whose impacts have no friction.
void choose_solver(const Table& scene, World& world);

/// Also refuses a `hold` that cannot be. `table` is the surface's.
void check_surface_for_solver(const Table& table, const Surface& surface, const World& world);

/// Also refuses a sphere that would touch a terrain at two points, for neither solver looks for the second.
void check_spheres_for_solver(const Model& model, std::span<const Body> bodies, const Particles& grains);

}  // namespace trundle
