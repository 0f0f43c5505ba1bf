#pragma once

#include "systems/forces/all_spheres.hpp"
#include "systems/forces/drag_response.hpp"

namespace trundle {

class Drags {
 public:
  Drags(const Model& model, const AllSpheres& spheres) : model_(model), spheres_(spheres) {}

  /// Call when spheres have been added or removed.
  void forget() { kept_for_kick_ = 0; }
  /// Call before `apply` in each step.
  void prepare(double kick);
  /// Adds drag and lift to the loads of some spheres, after all other forces. Returns the power of the wind.
  double apply(std::size_t begin, std::size_t end, const ExpectedMotions& expected, double kick) const;

 private:
  [[nodiscard]] DragResponse respond(std::size_t i, const Sphere& sphere, const Load& load,
                                     double kick) const;

  const Model& model_;
  const AllSpheres& spheres_;
  // Under Stokes's law alone a response lasts. It is kept for balls only, as for grains it would cost much
  // memory.
  std::vector<DragResponse> kept_;
  double kept_for_kick_ = 0;
};

}  // namespace trundle
