#include "model/forces.hpp"

namespace trundle {

bool AppliedForce::uses(Slot first, Slot end) const {
  for (int slot = first; slot < end; ++slot) {
    if (formula.uses(slot)) return true;
  }
  return false;
}

double AppliedForce::quickest_rate(const Inputs& inputs, double inverse_inertia) const {
  std::array<double, std::size_t{6} * kMass> slope{};
  slopes.evaluate(inputs, slope);
  return rate_of_slopes(slope.data(), inputs[kMass], inverse_inertia);
}

}  // namespace trundle
