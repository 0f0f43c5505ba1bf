#pragma once

#include <algorithm>
#include <numeric>

#include "solvers/solver.hpp"

namespace trundle {

/// The indices for Solver::sphere, in the order of the spheres' ids.
inline std::vector<std::uint32_t> order_by_id(const Solver& solver) {
  std::vector<std::uint32_t> order(solver.sphere_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return solver.sphere(i).id; });
  return order;
}

}  // namespace trundle
