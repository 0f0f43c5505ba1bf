// A viscous force against slip, outside the limit of sliding friction: F = -s N u, in N, for the slip
// velocity u in m/s, the normal force N and the coefficient s in s/m. It is Coulomb's law with a coefficient
// that grows in proportion to slip, as in a thin lubricating film. Source: the impacts of the SymPy example
// "Two Balls Rolling on an Uneven Street".
#pragma once

#include "laws/contact.hpp"

namespace trundle::laws {

template <class T>
TRUNDLE_INLINE Vector3<T> slip_damping_force(const ContactLaw<T>& law, const Touch<T>& touch,
                                             const T& normal_force) {
  return (-(law.slip_damping * abs(normal_force))) * touch.slip;
}

}  // namespace trundle::laws
