#pragma once

#include "core/parallel.hpp"
#include "state/state.hpp"

namespace trundle {

/// Steers the balls that walk. To the rest of a step they are balls like any other.
class Walkers {
 public:
  Walkers(const Model& model, State& state, const Workers& workers);
  ~Walkers();

  /// Call at the start, and when bodies have been added, removed or changed.
  void restart();
  [[nodiscard]] bool empty() const { return crowd_.walkers.empty(); }

  /// After all other forces: adds those of the feet.
  void steer(const StepContext& context);
  /// Once the velocities are solved: keeps the walkers level, and books their work.
  void keep_level(const Clock& clock, Ledger& power);

 private:
  struct Steering;
  struct Caches;

  void steer_some(const StepContext& context, std::size_t begin, std::size_t end);
  void look_round(const StepContext& context);
  void find_goal(const StepContext& context, std::size_t k);
  void aim(std::size_t k);
  void decide(const Clock& clock, std::size_t k);
  void push_off(const Clock& clock, std::size_t k);
  [[nodiscard]] const Body& body(std::size_t k) const;
  [[nodiscard]] const Gait& gait(std::size_t k) const { return model_.gaits[*body(k).gait]; }

  const Model& model_;
  State& state_;
  Crowd& crowd_;
  const Workers& workers_;
  std::vector<Steering> steering_;  // For each walker.
  std::unique_ptr<Caches> caches_;
};

}  // namespace trundle
