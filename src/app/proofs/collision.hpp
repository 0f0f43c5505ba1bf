// Two spheres of the material "ball" that meet in empty space.
#pragma once

#include "app/proofs/lab.hpp"

namespace trundle::proofs {

/// The last is a user's formula, E* d^2.
enum class Spring { kHertz, kLinear, kQuadratic };

struct Collision {
  static constexpr double kDensity = 2500, kYoung = 7e10, kPoisson = 0.25, kStiffness = 1e8;

  Spring spring = Spring::kHertz;
  Keys contact{};  ///< Unless these say otherwise, there is neither damping nor friction.
  double speed = 1;
  double radius = 0.01, other_radius = 0.02;
  Vec3 normal{1, 0, 0};
  Vec3 sideways{}, spin{}, other_spin{};
  double delay = 0;     ///< From the start until they touch, in steps.
  bool grains = false;  ///< Grains run through the SIMD kernels, and named balls do not.

  /// Any speed, sizes, direction and delay; balls or grains.
  static Collision random(Lab& lab, Spring spring, Keys contact);

  [[nodiscard]] double reduced_mass() const;
  /// This and the next are the closed forms for no damping.
  [[nodiscard]] double peak_depth() const;
  [[nodiscard]] double duration() const;

  /// The centre of mass is at rest.
  [[nodiscard]] Simulation start(const Lab& lab, double step) const;
  [[nodiscard]] double depth(const Simulation& simulation) const;
  /// Steps until the spheres have parted. Throws RunError if they never do.
  void finish(Simulation& simulation) const;

  [[nodiscard]] double restitution(const Lab& lab, double step) const;
  /// The kinetic energy afterwards, as a share of that before.
  [[nodiscard]] double energy_kept(const Lab& lab, double step) const;
};

}  // namespace trundle::proofs
