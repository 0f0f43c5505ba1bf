// The contact parameters of a collision, and Gazebo Classic's rules for two of them.
#pragma once

#include "io/sdf/report.hpp"

namespace trundle::sdf {

/// What a <surface> says, with SDF's defaults.
struct SurfaceParameters {
  double mu = 1;
  std::optional<double> mu2;
  double torsion = 1;
  bool use_patch_radius = true;
  double patch_radius = 0, surface_radius = 0;
  double kp = 1e12;
  double elastic_modulus = 0;  ///< 0 if there is none.
  double poissons_ratio = 0.3;
  double restitution = 0, bounce_threshold = 1e5;
  std::uint32_t bitmask = 0xFFFF, category = 0xFFFF;

  [[nodiscard]] bool touches(const SurfaceParameters& other) const {
    return ((category & other.bitmask) | (other.category & bitmask)) != 0;
  }
  [[nodiscard]] bool touches_nothing() const { return (bitmask | category) == 0; }

  auto operator<=>(const SurfaceParameters&) const = default;
};

/// `engine` is the type of the world's <physics>.
SurfaceParameters read_surface(const Element& element, const std::string& engine, Report& report);

/// How two surfaces act on each other.
struct Contact {
  double friction = 0;
  double twisting_friction = 0;  ///< 0 if `radius` is.
  bool use_patch_radius = true;
  double radius = 0;                ///< The patch's, or else the surface's.
  std::optional<double> stiffness;  ///< None under Hertz's law.
  double restitution = 0;
  double bounce_threshold = 0;  ///< The closing speed up to which nothing bounces.
};

Contact mix(const SurfaceParameters& a, const SurfaceParameters& b);

}  // namespace trundle::sdf
