// The force of a fluid on a sphere of radius r that moves through it at u, in N:
//
//   Stokes (1851):               F = -6 pi eta r u, for Re under about 1
//   Newton:                      F = -(1/2) Cd rho pi r^2 |u| u
//   Schiller and Naumann (1933): Stokes's times 1 + 0.15 Re^0.687; above Re = 1000, Newton's with Cd = 0.44
//   Lift, after Magnus (1853):   F = (1/2) Cl rho pi r^3 w x u
//
// with Re = 2 r rho |u| / eta. A given magnitude stands for all that comes before u in the first two.
#pragma once

#include "core/math/vec3.hpp"

namespace trundle::laws {

enum class DragKind { kStokes, kNewton, kSchillerNaumann };

inline constexpr double kSphereDragCoefficient = 0.44;

/// What is not in use is 0.
struct DragLaw {
  DragKind kind = DragKind::kStokes;
  double magnitude = 0;
  double viscosity = 0, density = 0, coefficient = 0;
  double lift = 0;
};

/// The drag over the speed, in N s/m.
TRUNDLE_PORTABLE inline double drag_resistance(const DragLaw& law, double radius, double speed) {
  const double viscous = 6 * kPi * law.viscosity * radius;
  if (law.kind == DragKind::kStokes) return law.magnitude + viscous;
  const double inertial = 0.5 * law.density * kPi * radius * radius * speed;
  if (law.kind == DragKind::kNewton) return law.magnitude * speed + law.coefficient * inertial;
  const double reynolds = 2 * radius * law.density * speed / law.viscosity;
  return reynolds > 1000 ? kSphereDragCoefficient * inertial
                         : viscous * (1 + 0.15 * std::pow(reynolds, 0.687));
}

TRUNDLE_PORTABLE inline Vec3 magnus_force(const DragLaw& law, double radius, const Vec3& spin,
                                          const Vec3& through_fluid) {
  return (0.5 * law.lift * law.density * kPi * radius * radius * radius) * cross(spin, through_fluid);
}

}  // namespace trundle::laws
