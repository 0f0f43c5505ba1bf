#pragma once

#include "language/formula.hpp"
#include "laws/walking.hpp"
#include "model/materials.hpp"

namespace trundle {

/// How the walkers of one [walker] or [crowd] table walk, and where to.
struct Gait {
  struct ToBody {
    std::uint64_t id;
  };
  struct ToSurface {
    std::uint32_t index;
  };
  /// The inputs of a user's laws: the members of laws::Senses, with the heading error before and the time
  /// after.
  static constexpr std::size_t kLawInputs = 8;

  Origin origin;
  std::size_t walkers = 1;
  MaterialIndex material = 0;
  laws::WalkingLaw law;
  std::variant<std::monostate, Vec3, ToBody, ToSurface> goal;
  std::vector<Vec3> route;          ///< Points have z = 0.
  std::vector<double> route_after;  ///< The length of the route from each point to its last.
  std::optional<lang::Formula> turn_law, speed_law;
};

}  // namespace trundle
