#pragma once

#include "state/start.hpp"

namespace trundle {

/// Where something rests on a surface.
struct Seat {
  Vec3 normal;
  double arm;  ///< From its centre down to the contact, along the normal.
};

/// These two move a ball or a body along the surface's normal, to the depth at which the contacts carry its
/// weight. They give nothing if that is over half of its contact radius.
std::optional<Seat> seat_ball(Body& ball, const Surface& surface, const Model& model, double time);
std::optional<Seat> seat_body(Body& body, const Surface& surface, const Model& model, double time);

/// Lowers a ball or a body along gravity until another carries it: from where it is if it is clear there and
/// would land, and else from above.
std::optional<Seat> seat_on_body(Body& body, const Body& carrier, const Model& model);

/// Sets the spin, or the velocity, from the other, so that the point under the centre moves with the
/// `ground`.
void complete_rolling(Body& ball, const Vec3& ground, const Seat& seat, bool has_spin);

}  // namespace trundle
