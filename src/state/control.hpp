#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/math/vec3.hpp"

namespace trundle {

/// What a program has put on a body. The force acts at the shape's centre.
struct HeldLoad {
  Vec3 force{}, torque{};

  [[nodiscard]] bool is_zero() const { return force == Vec3{} && torque == Vec3{}; }
};

/// How a program drives bodies and motors. Its orders wait until the run goes on, so that many cost no more
/// than one, and looking between them changes no bit.
struct Control {
  std::map<std::uint64_t, HeldLoad> loads;  ///< Those that act, by the body's id.
  std::map<std::uint64_t, HeldLoad> new_loads;
  /// By the joint's index. An empty one gives the motor its own target back.
  std::map<std::uint64_t, std::optional<double>> new_targets;

  [[nodiscard]] bool has_orders() const { return !new_loads.empty() || !new_targets.empty(); }
};

}  // namespace trundle
