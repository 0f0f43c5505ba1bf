#pragma once

#include "solvers/rigid/dynamics.hpp"

namespace trundle {

/// Lets the rigid solver move the bodies, one step of the soft-contact solver at a time. To grains, walkers
/// and forces they look like any others: their velocities lag by half a step, and they take loads.
class RigidBodies {
 public:
  RigidBodies(const Model& model, State& state, const Workers& workers)
      : model_(model), state_(state), dynamics_(model, state, workers) {}

  /// Call at the start and after changes, before the loads are found.
  void restart();
  void resume();
  /// Once the loads are found: makes them the pushes of the coming step.
  void take_loads();
  Speeds move();

 private:
  const Model& model_;
  State& state_;
  rigid::Dynamics dynamics_;
  std::vector<Impact> impacts_;
};

}  // namespace trundle
