#pragma once

#include "systems/walkers/route.hpp"
#include "systems/walkers/surroundings.hpp"

namespace trundle {

/// Steers the balls that walk. To the rest of a step they are balls like any other.
class Walkers {
 public:
  Walkers(const Model& model, State& state, const Workers& workers)
      : model_(model),
        free_bodies_(state.bodies),
        walkers_(state.crowd.walkers),
        arrivals_(state.crowd.arrivals),
        workers_(workers) {}

  /// Call at the start, and when bodies have been added, removed or changed.
  void restart();
  [[nodiscard]] bool empty() const { return walkers_.empty(); }

  /// After all other forces: adds those of the feet.
  void steer(const StepContext& context);
  /// Once the velocities are solved: keeps the walkers level, and books their work.
  void keep_level(const Clock& clock, Ledger& power);

 private:
  static constexpr std::uint32_t kNoBody = UINT32_MAX;

  // What a walker works out anew in each step.
  struct Steering {
    std::uint32_t goal_body = kNoBody;
    Vec3 aim{};
    double distance = 0, turn_rate = 0;
    Vec3 feet_force{};
    double feet_torque = 0;
  };

  void aim(const StepContext& context, std::size_t k, bool looks);
  void decide(const StepContext& context, std::size_t k);
  void push_off(const Clock& clock, std::size_t k);
  [[nodiscard]] const Body& body(std::size_t k) const { return free_bodies_.all[bodies_[k]]; }
  [[nodiscard]] const Gait& gait(std::size_t k) const { return model_.gaits[*body(k).gait]; }

  const Model& model_;
  Bodies& free_bodies_;
  std::vector<Walker>& walkers_;
  std::map<std::string, double>& arrivals_;
  const Workers& workers_;
  std::vector<Steering> steering_;     // This and the next have an entry for each walker.
  std::vector<std::uint32_t> bodies_;  // The index of its ball.
  Surroundings surroundings_;
};

}  // namespace trundle
