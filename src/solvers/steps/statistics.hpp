#pragma once

#include <functional>

#include "state/body.hpp"
#include "state/particles.hpp"

namespace trundle {

/// The spheres of one material that can touch, by their extremes.
struct SphereKind {
  std::size_t count = 0;
  double least_mass = kInfinity;  ///< Of those that move; infinite if all are fixed.
  double least_radius = kInfinity;
  double least_hertz_inertia = kInfinity;  ///< m^2 / r, on which the time of a Hertz impact depends.
  double least_wave_inertia = kInfinity;   ///< m / r, on which the Rayleigh time depends.
  bool has_grains = false, has_bodies = false;
  bool has_shapes = false;  ///< Boxes, cylinders or clumps among the bodies.

  [[nodiscard]] bool moves() const { return least_mass < kInfinity; }
};

/// Two materials that can meet. Spheres of the first move.
struct MaterialPair {
  MaterialIndex sphere, other;
  bool other_is_surface;
};

/// What the choice of a step, and the checks of a scene, need to know of its spheres.
struct Statistics {
  /// A caller that has only some of the grains gives what adds the others.
  Statistics(const Model& model, std::span<const Body> bodies, const Particles& grains,
             const std::function<void(Statistics&)>& add_other_grains = {});

  /// Of the named balls and bodies alone.
  static Statistics of_bodies(const Model& model, std::span<const Body> bodies);
  /// Leaves out the contacts that the rigid solver takes. To a grain a body is then much as a surface.
  void keep_contacts_of_grains();

  std::vector<SphereKind> kinds;  ///< By material.
  std::vector<MaterialPair> pairs;
  Bounds centres;
  double top_speed = 0;  ///< Of any point of any sphere.
  double largest_radius = 0, second_largest_radius = 0;
  double largest_particle_radius = 0;
  bool has_grains = false;  ///< That can touch.

 private:
  explicit Statistics(const Model& model) : kinds(model.materials.size()) {}
  struct Entry;
  void count(const Entry& sphere);
  void count_kind(const Entry& sphere);
  void count_bodies(const Model& model, std::span<const Body> bodies);
};

}  // namespace trundle
