// Drag over one kick. With the other forces and the resistance k held fixed, m v' = F - k (v - wind) relaxes
// exponentially to a terminal velocity. Following that curve, the velocity never overshoots, however long the
// step.
#pragma once

#include "solvers/steps/forces/all_spheres.hpp"

namespace trundle {

class Drags {
 public:
  /// The mean drag over a kick, as it depends on the velocity before it and on the load.
  struct Response {
    Vec3 constant{};
    double of_velocity = 0, of_load = 0;
    Vec3 wind{};  ///< Of all the drags, weighted by their resistance.

    /// Adds the drag to the load, and returns the power of the wind.
    double add_to(Load& load, const Vec3& velocity) const {
      const Vec3 force = constant - of_velocity * velocity - of_load * (load.elastic + load.lossy);
      load.lossy += force;
      return dot(force, wind);
    }
  };

  Drags(const Model& model, const AllSpheres& spheres) : model_(model), spheres_(spheres) {}

  /// Call when spheres have been added or removed.
  void forget() { kept_for_kick_ = 0; }
  /// Call before `apply` in each step.
  void prepare(double kick);
  /// Adds drag and lift to the loads of some spheres, after all other forces. Returns the power of the wind.
  /// `expected` holds each sphere's motion at the time of the step, if there is lift.
  double apply(std::size_t begin, std::size_t end, std::span<const Motion> expected, double kick) const;

 private:
  [[nodiscard]] Response respond(std::size_t i, const Sphere& sphere, const Load& load, double kick) const;
  double add_lift(std::size_t i, double radius, const Motion& motion, Load& load) const;

  const Model& model_;
  const AllSpheres& spheres_;
  // Under Stokes's law alone a response lasts. It is kept for balls only, as for grains it would cost much
  // memory.
  std::vector<Response> kept_;
  double kept_for_kick_ = 0;
};

}  // namespace trundle
