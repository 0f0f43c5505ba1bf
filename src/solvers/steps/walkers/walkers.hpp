#pragma once

#include "solvers/solver.hpp"
#include "solvers/steps/balls.hpp"
#include "solvers/steps/walkers/route.hpp"
#include "solvers/steps/walkers/surroundings.hpp"

namespace trundle {

/// Steers the balls that walk. To the rest of a step they are balls like any other.
class Walkers {
 public:
  Walkers(const Model& model, Balls& balls, const Workers& workers)
      : model_(model), balls_(balls), workers_(workers) {}

  /// Call at the start, and when bodies have been added, removed or changed.
  void restart();
  [[nodiscard]] bool empty() const { return walkers_.empty(); }

  /// Adds what the feet do to the loads, after all other forces.
  void steer(const StepContext& context);
  /// Once the kick is planned: takes out what friction with walls has added in height and spin, and books the
  /// work.
  void keep_level(const Clock& clock, Ledger& power);

  [[nodiscard]] std::vector<WalkerReport> report(const Clock& clock) const;
  /// By name, also of those who have since been removed.
  [[nodiscard]] const std::map<std::string, double>& arrivals() const { return arrivals_; }

  /// After the balls.
  void serialise(Archive& archive);
  void serialise_lists(Archive& archive) { surroundings_.serialise(archive); }

 private:
  static constexpr std::uint32_t kNoBody = UINT32_MAX;

  struct Walker {
    std::uint64_t id = 0;
    std::uint32_t goal_body = kNoBody;
    std::optional<Vec3> goal;  // Where it was last seen.
    RouteProgress progress;
    bool has_arrived = false;

    // Of this step.
    Vec3 facing{}, aim{};
    double distance = 0, turn_rate = 0, pace = 0;
    Vec3 feet_force{};
    double feet_torque = 0;
  };

  void aim(const StepContext& context, std::size_t k, bool looks);
  void decide(const StepContext& context, std::size_t k);
  void push_off(const Clock& clock, std::size_t k);
  [[nodiscard]] const Body& body(std::size_t k) const { return balls_.all()[bodies_[k]]; }
  [[nodiscard]] const Gait& gait(std::size_t k) const { return model_.gaits[*body(k).gait]; }

  const Model& model_;
  Balls& balls_;
  const Workers& workers_;
  std::vector<Walker> walkers_;        // By ascending id.
  std::vector<std::uint32_t> bodies_;  // The index of each one's ball.
  Surroundings surroundings_;
  std::map<std::string, double> arrivals_;
};

}  // namespace trundle
