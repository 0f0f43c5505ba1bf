// Friction in a lasting contact of any rigid body: the principle of laws/rigid_friction.hpp, for one impulse
// at a time. An impulse J (N s, or N m s) changes the rate u of slipping, rolling or twisting by K J, where K
// is the body's mobility. Of all J within the limit, the one that leaves least kinetic energy is approached
// by
//
//   J <- J - K^-1 u  if that is within the limit,  else  J <- cap(J - u / k)
//
// with k the largest eigenvalue of K (projected Gauss-Seidel: Moreau, 1988; Jean, 1999).
#pragma once

#include "laws/elastic_friction.hpp"

namespace trundle::laws {

/// K, in the plane of the unit vectors u and v.
struct Mobility {
  Vec3 u, v;
  double uu, uv, vv;

  [[nodiscard]] double most() const { return 0.5 * (uu + vv) + sqrt(square(0.5 * (uu - vv)) + square(uv)); }
};

/// A body that cannot give way at all takes the full impulse against any rate.
inline Vec3 better_impulse(const Mobility& k, const Vec3& impulse, const Vec3& rate, double limit) {
  const double along_u = dot(rate, k.u), along_v = dot(rate, k.v), determinant = k.uu * k.vv - square(k.uv);
  if (determinant > 1e-12 * square(k.uu + k.vv)) {
    const Vec3 sticking = impulse - (1 / determinant) * ((k.vv * along_u - k.uv * along_v) * k.u +
                                                         (k.uu * along_v - k.uv * along_u) * k.v);
    if (length_squared(sticking) <= square(limit)) return sticking;
  }
  return cap(impulse - (1 / max(k.most(), kTiny)) * (along_u * k.u + along_v * k.v), limit);
}

inline double better_impulse(double mobility, double impulse, double rate, double limit) {
  return cap(impulse - rate / max(mobility, kTiny), limit);
}

}  // namespace trundle::laws
