// A ball that neither slips on its surface nor leaves it. With the point of contact P, the normal n there and
// the spin w, the centre C = P + r n moves at r w x n, which fixes the motion of P through the curvature.
//
// About P, with the arm s to the centre of mass and the inertia J = I + m (s.s - s s), Euler's equation is
//
//   J w' = T + r n x F - s x B - w x I w + M        B = m (r w x n' + w x (w x (s - r n)) - g)
//
// for the force F and torque T at the centre, and the couple M of rolling and twisting friction. The
// surface's force on the ball is then m w' x s + B - F.
#pragma once

#include "solvers/precise/mover.hpp"

namespace trundle::precise {

/// A speed or spin, in SI, that the tolerance cannot tell from none.
inline double negligible_rate(const World& world) { return max(100 * world.tolerance, 1e-9); }

/// Completes place_ball.
void place_held_ball(const Body& ball, const Surface& surface, FrictionMode mode, Mover& mover);

void accelerate_held_ball(const Body& ball, const Model& model, FrictionMode mode, Mover& mover);

/// The grip to begin with, for a mover that was placed without one.
FrictionMode first_friction_mode(const Body& ball, const Model& model, const Mover& mover);

/// What the grip has to become; itself for as long as its equations hold.
FrictionMode next_friction_mode(FrictionMode mode, const Mover& mover, double least_spin);

/// Rolling friction turns round where a ball stops, so steps must close in on that moment and never cross it.
double longest_rolling_step(FrictionMode mode, const Mover& mover);

}  // namespace trundle::precise
