// The elastic part of the normal force, in N, for a depth d in m.
//
//   Hertz:   Fe = (4/3) E* a d    kn = 2 E* a    kt = 8 G* a    with the patch radius a = sqrt(R* d)
//   Linear:  Fe = k d             kn = k         kt = (2/7) k
//
// Hertz (1882) and Mindlin (1949), for depths small against the radius; Cundall and Strack (1979).
#pragma once

#include "laws/contact.hpp"

namespace trundle::laws {

template <class T>
struct NormalSpring {
  T force;
  T stiffness;        ///< kn = dFe/dd.
  T shear_stiffness;  ///< kt.
  T own_dashpot{};    ///< N s/m. Only a user's law has one.
  /// N, with cohesion: what adds to `force`, what then pulls whatever the dashpot does, and what adds to the
  /// load on friction.
  T extra_push{}, pull{}, grip{};
};

inline constexpr double kLinearShearRatio = 2.0 / 7;

template <class T>
TRUNDLE_INLINE T hertz_patch(const T& radius, const T& depth) {
  return sqrt(radius * depth);
}

template <class T>
TRUNDLE_INLINE NormalSpring<T> normal_spring(const ContactLaw<T>& law, const Features& features,
                                             const T& radius, const T& depth) {
  T growth = T(1);
  if (features.hertz) {
    growth = hertz_patch(radius, depth);
    if (features.linear) growth = select(law.exponent > T(1), growth, T(1));
  }
  const T secant = law.stiffness * growth;
  return {secant * depth, law.exponent * secant, law.shear_stiffness * growth};
}

/// J.
template <class T>
TRUNDLE_INLINE T spring_energy(const ContactLaw<T>& law, const NormalSpring<T>& spring, const T& depth) {
  return spring.force * depth / (law.exponent + T(1));
}

}  // namespace trundle::laws
