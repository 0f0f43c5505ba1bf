// A user's own normal force F(d, d'), in N. F(d, 0) is the elastic part, and the rest is a dashpot.
//
// `formula` takes the depth, its rate, R* and E*, and gives F and its derivatives by the first two.
#pragma once

#include <array>

#include "laws/normal_spring.hpp"

namespace trundle::laws {

template <class Formula>
TRUNDLE_PORTABLE NormalSpring<double> formula_spring(const Formula& formula, bool has_own_damping,
                                                     double depth, double rate, double radius,
                                                     double modulus) {
  std::array<double, 3> still{}, moving{};
  formula.evaluate(std::array{depth, 0.0, radius, modulus}, still);
  const double stiffness = max(0.0, still[1]);
  NormalSpring<double> spring{still[0], stiffness, kLinearShearRatio * stiffness, still[2]};
  if (rate != 0 && has_own_damping) {
    formula.evaluate(std::array{depth, rate, radius, modulus}, moving);
    spring.own_dashpot = (moving[0] - still[0]) / rate;
  }
  return spring;
}

/// J. Gauss and Legendre's five points over the root of depth, which is exact for half-integer powers up
/// to 4.
template <class Formula>
TRUNDLE_PORTABLE double formula_energy(const Formula& formula, double depth, double radius, double modulus) {
  constexpr std::array kPoints{0.04691007703066800, 0.23076534494715845, 0.5, 0.76923465505284155,
                               0.95308992296933200};
  constexpr std::array kWeights{0.11846344252809454, 0.23931433524968323, 0.28444444444444444,
                                0.23931433524968323, 0.11846344252809454};
  double sum = 0;
  for (std::size_t k = 0; k < kPoints.size(); ++k) {
    sum += kWeights[k] * 2 * kPoints[k] *
           formula_spring(formula, false, depth * square(kPoints[k]), 0, radius, modulus).force;
  }
  return sum * depth;
}

}  // namespace trundle::laws
