#pragma once

#include <deque>

#include "solvers/rigid/partition.hpp"
#include "state/state.hpp"

namespace trundle::rigid {

/// Moves the State's bodies as rigid ones, under their pushes, contacts and joints. A solver sets the pace.
class Dynamics {
 public:
  Dynamics(const Model& model, State& state, const Workers& workers)
      : model_(model), state_(state), workers_(workers) {}

  /// Makes the State's Progress anew from its bodies. What was there before keeps its contacts and joints.
  void restart();
  /// Call for a State that has been replaced.
  void resume();
  /// Once the pushes are known after a restart: finds the contacts, and the forces in them and in the joints.
  void settle();
  /// Moves `progress` on to `end`, within one step, and appends its impacts. The surfaces must stand where
  /// they do at its time. What they are given on the way lies `ahead` in the State's book of loads.
  void move(Progress& progress, double end, std::vector<Impact>& impacts);
  /// Gives the State's bodies and joints the contacts, forces and rest of `progress`.
  void show_forces(const Progress& progress);

  /// The integral of a body's spin over the last move.
  [[nodiscard]] const Vec3& turn_of(std::size_t i) const { return traits_[i].turn; }

 private:
  void connect();
  [[nodiscard]] Stage stage_of(Progress& progress);

  const Model& model_;
  State& state_;
  const Workers& workers_;
  std::vector<Traits> traits_;
  std::vector<Connection> connections_;
  std::vector<std::uint32_t> tree_order_;
  std::deque<Joint> rails_;
  Partition partition_;
  std::vector<Outcome> outcomes_;
};

}  // namespace trundle::rigid
