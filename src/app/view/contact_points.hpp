#pragma once

#include "solvers/solver.hpp"

namespace trundle::view {

struct PointForce {
  Vec3 point, force;
};

/// Where each contact is. A solver's own report of a pair runs from centre to centre.
std::vector<PointForce> contact_points(const Solver& solver);

}  // namespace trundle::view
