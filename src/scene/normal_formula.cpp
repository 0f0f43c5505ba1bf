#include "scene/normal_formula.hpp"

#include <array>

#include "scene/read_formula.hpp"

namespace trundle {
namespace {

constexpr std::size_t kDepth = 0, kRate = 1;

}  // namespace

NormalFormula::NormalFormula(const Field& field, const lang::Library& library)
    : text_(field.text()), origin_(field.origin()) {
  using lang::Type;
  const lang::Formula force = read_formula(field,
                                           {{"depth", Type::scalar(dim::kLength)},
                                            {"rate", Type::scalar(dim::kSpeed)},
                                            {"radius", Type::scalar(dim::kLength)},
                                            {"modulus", Type::scalar(dim::kPressure)}},
                                           Type::scalar(dim::kForce), library);
  formula_ = lang::Formula::join({force, force.derivative(kDepth), force.derivative(kRate)});
}

bool NormalFormula::has_own_damping() const { return formula_.uses(kRate); }

laws::NormalSpring<double> NormalFormula::spring(double depth, double rate, double radius,
                                                 double modulus) const {
  std::array<double, 3> still{}, moving{};
  formula_.evaluate(std::array{depth, 0.0, radius, modulus}, still);
  const double stiffness = max(0.0, still[1]);
  laws::NormalSpring<double> spring{still[0], stiffness, laws::kLinearShearRatio * stiffness, still[2]};
  if (rate != 0 && has_own_damping()) {
    formula_.evaluate(std::array{depth, rate, radius, modulus}, moving);
    spring.own_dashpot = (moving[0] - still[0]) / rate;
  }
  return spring;
}

// Gauss and Legendre's five points over the root of depth, which is exact for half-integer powers up to 4.
double NormalFormula::energy(double depth, double radius, double modulus) const {
  constexpr std::array kPoints{0.04691007703066800, 0.23076534494715845, 0.5, 0.76923465505284155,
                               0.95308992296933200};
  constexpr std::array kWeights{0.11846344252809454, 0.23931433524968323, 0.28444444444444444,
                                0.23931433524968323, 0.11846344252809454};
  double sum = 0;
  for (std::size_t k = 0; k < kPoints.size(); ++k) {
    sum += kWeights[k] * 2 * kPoints[k] * spring(depth * square(kPoints[k]), 0, radius, modulus).force;
  }
  return sum * depth;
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
