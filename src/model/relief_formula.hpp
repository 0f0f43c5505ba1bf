#pragma once

#include <array>

#include "collision/relief.hpp"
#include "language/formula.hpp"

namespace trundle {

/// `formula` takes x and y, and gives the members of a Relief in order.
template <class Formula>
TRUNDLE_PORTABLE Relief relief_by(const Formula& formula, double x, double y) {
  std::array<double, 6> out{};
  formula.evaluate(std::array{x, y}, out);
  return {out[0], out[1], out[2], out[3], out[4], out[5]};
}

/// The ReliefFunction of a terrain whose height is a formula.
struct ReliefFormula {
  lang::Formula formula;

  Relief operator()(double x, double y) const { return relief_by(formula, x, y); }
};

}  // namespace trundle
