#include "model/normal_formula.hpp"

#include "laws/formula_spring.hpp"

namespace trundle {
namespace {

constexpr std::size_t kDepth = 0, kRate = 1;

}  // namespace

NormalFormula::NormalFormula(std::string text, Origin origin, const lang::Formula& force)
    : text_(std::move(text)),
      origin_(std::move(origin)),
      formula_(lang::Formula::join({force, force.derivative(kDepth), force.derivative(kRate)})) {}

bool NormalFormula::has_own_damping() const { return formula_.uses(kRate); }

laws::NormalSpring<double> NormalFormula::spring(double depth, double rate, double radius,
                                                 double modulus) const {
  return laws::formula_spring(formula_, has_own_damping(), depth, rate, radius, modulus);
}

double NormalFormula::energy(double depth, double radius, double modulus) const {
  return laws::formula_energy(formula_, depth, radius, modulus);
}

double NormalFormula::exponent(double modulus) const {
  constexpr double kRadius = 1e-2, kShallow = 1e-5;
  const double growth =
      spring(2 * kShallow, 0, kRadius, modulus).stiffness / spring(kShallow, 0, kRadius, modulus).stiffness;
  const double exponent = 1 + std::log2(growth);
  if (!(exponent > 0 && exponent < 100))
    origin_.refuse("the force must grow with 'depth', but does not at a depth of 1e-05 m");
  return exponent;
}

}  // namespace trundle
