#pragma once

#include "collision/face_set.hpp"
#include "state/sphere.hpp"

namespace trundle {

/// Where a sphere or a body touches a surface. SIMD lanes read each vector with the number after it.
struct SurfacePlace {
  Vec3 normal{};
  double depth = 0;
  Vec3 shift{};       ///< As a Face's.
  double radius = 0;  ///< This and the next two are as a ContactPoint's.
  Vec3 offset{};
  double weight = 1;
  std::uint32_t surface = 0;

  /// From the centre to the point at which the contact acts.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 lever() const { return offset - laws::arm(radius, depth) * normal; }

  TRUNDLE_PORTABLE void move_to(const ContactPoint& point, const Face& face) {
    normal = point.normal;
    depth = point.depth;
    shift = face.shift;
    radius = point.radius;
    offset = point.offset;
    weight = point.weight;
    surface = face.surface;
  }
};

/// In radii. A triangle has no inside, so a centre must be caught just before it passes through.
inline constexpr double kCollapsedDepth = 0.9;

/// What a contact there remembers, and the forces that it gives.
struct SurfaceContact : SurfacePlace, laws::ContactResponse<double> {
  TRUNDLE_PORTABLE SurfaceContact() : ContactResponse{} {}

  double inverse_mass = 0;  ///< That it feels along its normal.
  double rate = 0;          ///< sqrt(kn/m); 0 while it is new.
  double age = 0;           ///< The sum of `rate` times the step.
  laws::History<double> history{};
  bool persistent = false;             ///< It has outlasted any bounce.
  bool is_rigid = false;               ///< Its friction is rigid in this step, and not elastic.
  bool seated = false;                 ///< It was there at the start, and so is no impact.
  Vec3 rigid_force{}, rigid_couple{};  ///< The last solution, from which the next starts.

  /// On the sphere.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 total_force() const { return force.elastic * normal + force.lossy; }

  [[nodiscard]] TRUNDLE_PORTABLE StiffnessRate stiffness_rate() const {
    return {square(rate), depth > kCollapsedDepth * radius};
  }
};

}  // namespace trundle
