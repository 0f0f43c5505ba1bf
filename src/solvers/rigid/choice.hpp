#pragma once

#include "solvers/steps/statistics.hpp"

namespace trundle::rigid {

/// The most by which a surface, or a formula for its motion, may turn in a step, in radians.
inline constexpr double kSurfaceTurn = 0.03;

/// What the contacts of bodies have that the solver for stiff bodies cannot take, as in "cohesion"; empty if
/// nothing.
std::string what_it_cannot_take(const Model& model, const Statistics& statistics);

struct Choice {
  bool is_rigid = false;
  std::string reason;  ///< Empty if the scene names its solver.
};

/// Between this solver and that of springs, for the contacts of balls and bodies with one another and with
/// surfaces.
Choice choose_solver(const Model& model, std::span<const Body> bodies);

/// False if the soft-contact solver must lead it: among grains or walkers, or to follow forces that vary.
bool sets_its_own_pace(const Model& model);

/// Without the spins and rails for which islands shorten their own steps.
std::vector<Body> as_forces_see(std::span<const Body> bodies);

/// Its usual step.
double choose_step(const Model& model, double time, std::span<const Body> bodies);

}  // namespace trundle::rigid
