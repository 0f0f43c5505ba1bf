// How a run stands, under any solver.
#pragma once

#include "backends/particle_backend.hpp"

namespace trundle {

/// What reports read. Looking never changes a bit of what follows.
struct RunView {
  const Model& model;
  const State& state;
  const ParticleBackend& particles;
};

double time_of(const RunView& run);
Totals totals_of(const RunView& run);
/// In the model's order.
std::vector<SurfaceLoad> surface_loads(const RunView& run);
SurfaceState surface_state(const RunView& run, std::size_t surface);
/// With the forces of the last step.
ContactList contact_list(const RunView& run);
/// Those of them that a body has.
std::vector<ContactReport> contacts_of_bodies(const RunView& run);

BodyState body_state(const RunView& run, std::size_t body);
/// These two give a shape as the sphere that holds it.
SphereReport body_report(const RunView& run, std::size_t body);
SphereReport clump_report(const RunView& run, const Clump& clump);

/// Of grains, whether spheres or clumps, and of bodies.
std::size_t sphere_count(const RunView& run);
/// Visits them all, the bodies last.
void for_each_sphere(const RunView& run, const SphereVisitor& visit);

struct WalkerReport {
  std::size_t body;
  double heading, turn_rate, speed, forward_force, side_force;
};
std::vector<WalkerReport> walker_reports(const RunView& run);

/// The time at which it broke.
std::optional<double> broken_at(const State& state, const Spring& spring);

/// Sixteen hexadecimal digits that depend on every bit of the spheres' state.
std::string state_hash(const RunView& run);

}  // namespace trundle
