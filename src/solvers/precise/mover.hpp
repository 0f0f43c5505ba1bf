// The equations of motion of one ball.
#pragma once

#include "model/model.hpp"
#include "state/body.hpp"
#include "state/precise/mover.hpp"

namespace trundle::precise {

/// The surface that holds the ball, or null.
inline const Surface* holder_of(const Body& ball, const Model& model) {
  return ball.seat && !ball.fixed && model.surfaces[*ball.seat].holds ? &model.surfaces[*ball.seat] : nullptr;
}

/// Sets where the ball is and how it moves, and clears its forces.
void place_ball(const Body& ball, const Model& model, const Coordinates& at, FrictionMode mode, Mover& mover);

/// Sets the accelerations from the forces.
void accelerate(const Body& ball, const Model& model, FrictionMode mode, Mover& mover);

/// The coordinates of a ball as it is given. A held ball is put on its surface, and stops slipping at once.
Coordinates coordinates_of(const Body& ball, const Model& model);

/// The centre's acceleration along the unit vector `push`, for each newton there.
double felt_inverse_mass(const Body& ball, const Mover& mover, const Vec3& push);

double kinetic_energy(const Body& ball, const Mover& mover);

}  // namespace trundle::precise
