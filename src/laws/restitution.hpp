// The damping coefficients that give a restitution e, at every speed and size.
//
// With Fe = k d^n and c = g sqrt(m* kn), the change of variable y ~ d^((n + 1)/2) turns the impact into that
// of a linear oscillator with the damping ratio z = g sqrt(n / (2 (n + 1))) (Antypov and Elliott, 2011). So:
//
//   free to pull:      ln e = -pi z / sqrt(1 - z^2)
//   kept from pulling: ln e = -2 z acos(z) / sqrt(1 - z^2), continued by acosh above z = 1
//   Hunt-Crossley:     D (1 + e) = ln((1 + D) / (1 - e D)), or in its 1975 form D = (3/2) (1 - e)
#pragma once

#include "core/math/bisect.hpp"
#include "core/math/scalar.hpp"

namespace trundle::laws {

inline constexpr double kLeastRestitution = 0.01;

inline double pulling_damping_ratio(double restitution) {
  const double loss = -std::log(restitution);
  return loss / std::hypot(loss, kPi);
}

inline double clamped_damping_ratio(double restitution) {
  if (restitution >= 1) return 0;
  return bisect(0, 100, [&](double z) {
    const double root = sqrt(abs(1 - z * z));
    const double time = z == 1 ? 1 : (z < 1 ? std::acos(z) : std::acosh(z)) / root;
    return std::exp(-2 * z * time) < restitution;
  });
}

/// g, for a force that grows as depth to the power `exponent`.
inline double dashpot_coefficient(double damping_ratio, double exponent) {
  return damping_ratio * sqrt(2 * (exponent + 1) / exponent);
}

inline double hunt_crossley_1975_coefficient(double restitution) { return 1.5 * (1 - restitution); }

inline double hunt_crossley_coefficient(double restitution) {
  if (restitution >= 1) return 0;
  return bisect(0, 1 / restitution, [&](double d) {
    return std::log1p(d) - std::log1p(-restitution * d) > d * (1 + restitution);
  });
}

}  // namespace trundle::laws
