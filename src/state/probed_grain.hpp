#pragma once

#include "state/particles.hpp"

namespace trundle {

/// A grain, ball or body as probes see it.
struct ProbedGrain {
  Vec3 position, velocity;
  double radius, mass;  ///< The radius of a shape is that of the sphere that holds it.
  std::uint64_t id;
  MaterialIndex material;
  std::uint32_t clump = Particles::kNoOwner;  ///< Among the State's.
  std::uint32_t contacts = 0;
  /// The sum over its contacts of the lever times the force, with compression positive: its mean stress times
  /// its volume (Love, 1927; Weber, 1966).
  Matrix3 moment;

  void add_contact(const PeriodicCell& cell, const Vec3& point, const Vec3& force) {
    moment = moment + outer(cell.repeats() ? cell.shortest(position - point) : position - point, force);
    ++contacts;
  }
};

}  // namespace trundle
