// Sliding and twisting on one patch. Each bit of the patch rubs against its own slip, so a spin weakens the
// force, and a slip the torque (Contensou, 1963). Summed over Hertz's pressure on a circle of radius a, with
// the slip u, the spin w and k = u / (w a), the shares of the two limits are (Zhuravlev, 1998)
//
//   k <= 1:  f = (3 pi / 32) k (4 - k^2)                             t = 1 - k^2 + (3/8) k^4
//   k >= 1:  f = (3 / 16k) (k^2 (4 - k^2) q + (k^2 + 2) s)           t = ((8 - 8k^2 + 3k^4) q + 3 (2 - k^2)
//   s) / 4 pi
//
// with q = asin(1/k) and s = sqrt(k^2 - 1). Pure twisting has the torque (3 pi / 16) a mu N.
#pragma once

#include "core/math/scalar.hpp"

namespace trundle::laws {

inline constexpr double kHertzMeanLever = 3 * kPi / 16;

/// Shares of the limits of pure sliding and of pure twisting.
struct PatchShares {
  double sliding = 1, twisting = 1;
};

/// The ellipse that touches the limit surface where a patch slips at `slip` and its mean lever turns at
/// `twist`, both in m/s and not both 0. Friction within it, against that motion, is the law's.
inline PatchShares tangent_ellipse(double slip, double twist) {
  constexpr double kFarRatio = 30;  // Beyond it the formulas cancel, and their limits hold to 1e-4.
  const double spin = twist / kHertzMeanLever;
  if (slip >= kFarRatio * spin) return {1, sqrt(0.2) / kHertzMeanLever};
  const double k = slip / spin, k2 = k * k;
  double f_over_k = 3 * kPi / 32 * (4 - k2), t = 1 - k2 + 0.375 * k2 * k2;
  if (k > 1) {
    const double q = std::asin(1 / k), s = sqrt(k2 - 1);
    f_over_k = 3 / (16 * k2) * (k2 * (4 - k2) * q + (k2 + 2) * s);
    t = (8 * t * q + 3 * (2 - k2) * s) / (4 * kPi);
  }
  const double power = f_over_k * k2 + kHertzMeanLever * t;  // Over mu N w a.
  return {sqrt(f_over_k * power), sqrt(t * power / kHertzMeanLever)};
}

}  // namespace trundle::laws
