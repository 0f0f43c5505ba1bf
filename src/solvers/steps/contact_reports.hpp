#pragma once

#include "solvers/solver.hpp"
#include "solvers/steps/surface_grip.hpp"

namespace trundle {

/// Of two grains that touch, with the history as the first sees it.
ContactReport report_of_pair(const Model& model, const Particles& grains, std::uint32_t first,
                             std::uint32_t second, const laws::History<double>& history);

inline ContactReport report_of_surface_contact(std::uint64_t id, const Vec3& centre,
                                               const SurfaceContact& contact) {
  return {centre, centre + contact.lever(), contact.total_force(), contact.normal, id, contact.surface + 1,
          true};
}

}  // namespace trundle
