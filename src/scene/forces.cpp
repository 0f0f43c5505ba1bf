#include "scene/forces.hpp"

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
  const auto steepest = [&](int first_slot, int first_output) {
    double most = 0;
    for (int k = 0; k < 9; ++k) {
      const double size = abs(slope[6 * (first_slot + k / 3) + first_output + k % 3]);
      if (std::isfinite(size)) most = max(most, size);
    }
    return most;
  };
  return max(max(sqrt(steepest(kPosition, 0) / inputs[kMass]), steepest(kVelocity, 0) / inputs[kMass]),
             steepest(kSpin, 3) * inverse_inertia);
}

}  // namespace trundle
