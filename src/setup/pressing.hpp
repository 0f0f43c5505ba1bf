#pragma once

#include "collision/collide.hpp"
#include "state/body.hpp"

namespace trundle {

/// A ball or body with the origin at its own centre or, if that is given, with its centre at `centre`.
inline Collider placed(const Body& ball, const Vec3& centre = {}) {
  return {ball.solid.get(), ball.radius, {centre, ball.rotation}};
}

/// How far a body reaches from its centre in a direction.
double reach_toward(const Body& body, const Vec3& direction);

/// Where a body would press on a shape if its centre were at `position`, measured from there. For the checks
/// before a run; each of a clump's spheres gives only its deepest contact.
std::vector<ContactPoint> contacts_at(const Body& body, const Vec3& position, const Shape& shape,
                                      const Pose& pose);

}  // namespace trundle
