#pragma once

#include "systems/reports.hpp"

namespace trundle {

/// What a probe holds. Whatever cannot be measured, as in an empty one, is 0.
struct ProbeReading {
  std::uint64_t count = 0;  ///< This and the next three are of the things whose centres are inside.
  double mass = 0;
  Vec3 velocity{};
  double coordination = 0;
  double solid_fraction = 0;  ///< This and the next count the parts that are inside.
  Matrix3 stress;             ///< Symmetric, with compression positive.
  double mixing = 0, slope = 0;
};

/// In the model's order.
std::vector<ProbeReading> read_probes(const RunView& run);

}  // namespace trundle
