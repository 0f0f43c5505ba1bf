#pragma once

#include "language/formula.hpp"
#include "laws/walking_keys.hpp"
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
  /// Whichever is the nearest to walk to.
  struct ToOutlets {
    std::vector<std::uint32_t> indices;
  };
  /// That in which the members of a crowd differ.
  struct Person {
    double speed, radius, from;
  };
  /// The inputs of a user's laws, in the order of read_walkers.cpp.
  static constexpr std::size_t kLawInputs = 8;

  Origin origin;
  std::string name;
  bool is_crowd = false;
  std::size_t walkers = 1;
  std::uint64_t first_id = 0;  ///< The others follow it.
  std::vector<Person> people;
  double largest_radius = 0;
  MaterialIndex material = 0;
  laws::WalkingLaw law;  ///< Its speed is that of the fastest.
  std::variant<std::monostate, Vec3, ToBody, ToSurface, ToOutlets> goal;
  std::vector<Vec3> route;          ///< Points have z = 0.
  std::vector<double> route_after;  ///< The length of the route from each point to its last.
  std::optional<lang::Formula> turn_law, speed_law;

  [[nodiscard]] const Person& person(std::uint64_t id) const { return people[id - first_id]; }
  [[nodiscard]] std::string name_of(std::size_t member) const {
    return is_crowd ? name + "." + std::to_string(member + 1) : name;
  }
  /// False for those who circle or have a user's law: nothing says that they ever mean to arrive.
  [[nodiscard]] bool makes_for_goal() const {
    return goal.index() != 0 && law.bearing == 0 && !turn_law && !speed_law;
  }
};

}  // namespace trundle
