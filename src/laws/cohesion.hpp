// Adhesion between elastic spheres, for the work of adhesion w in J/m^2. With x^2 = a / a0 for the patch
// radius a:
//
//   Approach:  s = (a0^2 / R*) (x^4 - 2x/3)    a0^3 = 9 pi w R*^2 / (2 E*)
//   Force:     F = 4 Fc (x^6 - x^3)            Fc = (3/2) pi w R*, the pull-off force
//
// Johnson, Kendall and Roberts (1971). A bond forms at s = 0, and holds until s = -sc, where x^3 = 1/6. Here
// s = depth - sc, as if the spheres were that much smaller, so that a bond never outlasts the overlap.
// Friction is limited by F + 2 Fc, after Thornton (1991).
#pragma once

#include "laws/normal_spring.hpp"

namespace trundle::laws {

inline constexpr double kBreakingX = 0.55032120814910446;  // 6^(-1/3).

/// From 1e-18 to 1e3. SIMD lanes have no such function, but do have square roots, which give the power 21/64.
template <class T>
TRUNDLE_INLINE T cube_root(const T& value) {
  T root = sqrt(sqrt(value * sqrt(sqrt(value * sqrt(sqrt(value))))));
  for (int halley = 0; halley < 3; ++halley) {
    const T cube = root * root * root;
    root = root * ((cube + T(2) * value) / (T(2) * cube + value));
  }
  return root;
}

/// x for a depth in units of a0^2 / R*. With y = x - kBreakingX that depth is y^2 times a quadratic, so
/// Newton's method on its square root keeps its pace at the break, where the curve itself is flat.
template <class T>
TRUNDLE_INLINE T patch_variable(const T& depth) {
  const T root = sqrt(depth), middle = T(2 * kBreakingX), rest = T(2 * kBreakingX * kBreakingX);
  T y = root / sqrt(root + T(3) * rest);
  for (int newton = 0; newton < 4; ++newton) {
    const T quadratic = square(y + middle) + rest;
    y = y - (y * quadratic - root * sqrt(quadratic)) / (quadratic + y * (y + middle));
  }
  return y + T(kBreakingX);
}

/// a0 / R*.
template <class T>
TRUNDLE_INLINE T resting_patch_ratio(const ContactLaw<T>& law, const T& radius) {
  return cube_root(max(T(6 * kPi) * law.cohesion / (law.stiffness * radius), T(1e-18)));
}

/// Turns Hertz's spring into that of a contact with cohesion. A contact is bonded if it had a
/// `stiffness_before`. Hertz's force stays as the elastic part, so that the ledger books the work of adhesion
/// with the losses.
template <class T>
TRUNDLE_INLINE void add_cohesion(const ContactLaw<T>& law, const Touch<T>& touch, const T& stiffness_before,
                                 NormalSpring<T>& spring) {
  const T zero(0), ratio = resting_patch_ratio(law, touch.radius);
  const T depth = touch.depth / (touch.radius * ratio * ratio);
  const T bonded = select(stiffness_before > zero, T(1), select(depth > T(kBreakingX / 2), T(1), zero));
  const T x = bonded * patch_variable(depth), cube = x * x * x;
  const T patch = touch.radius * ratio * x * x, pull_off = T(1.5 * kPi) * law.cohesion * touch.radius;
  const auto coheres = law.cohesion > zero;
  spring.stiffness = select(coheres, T(1.5) * law.stiffness * patch, spring.stiffness);
  spring.shear_stiffness = select(coheres, law.shear_stiffness * patch, spring.shear_stiffness);
  spring.extra_push = select(coheres, T(4) * pull_off * cube * cube - spring.force, zero);
  spring.pull = T(4) * pull_off * cube;
  spring.grip = T(2) * pull_off * bonded;
}

}  // namespace trundle::laws
