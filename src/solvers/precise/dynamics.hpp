#pragma once

#include "solvers/precise/force_terms.hpp"
#include "solvers/precise/integrator.hpp"

namespace trundle::precise {

/// A scene's equations of motion. They stay one smooth function until an event is due, and `settle` then
/// changes them. The integrator's numbers are each ball's Coordinates, and then the ledger.
class Dynamics {
 public:
  Dynamics(const Model& model, State& state);

  void resume() { force_terms_.connect(); }

  /// The first moment, or the first after the balls have been changed.
  [[nodiscard]] StatePoint start(double time, const Ledger& ledger);

  void evaluate(double time, const Numbers& state, StatePoint& point) const;
  static void write_state(const StatePoint& point, Numbers& state);
  static void write_rates(const StatePoint& point, Numbers& rates);

  /// Of all pairings, only those in `near` are looked at.
  [[nodiscard]] bool is_due(const StatePoint& point, std::span<const Pairing> near) const;
  /// Takes up all that is due. Throws RunError if the run cannot go on from this moment.
  void settle(StatePoint& point);

  [[nodiscard]] double longest_step(const StatePoint& point) const;
  [[nodiscard]] bool is_still(std::size_t ball, const StatePoint& point) const;

  [[nodiscard]] const Contacts& contacts() const { return contacts_; }
  [[nodiscard]] const ForceTerms& force_terms() const { return force_terms_; }

 private:
  bool update_holds(StatePoint& point);
  void settle_holds(StatePoint& point);
  [[nodiscard]] bool begins_to_jump(std::size_t ball, const StatePoint& point) const;
  [[nodiscard]] bool has_left_terrain(std::size_t ball, const StatePoint& point) const;
  void fail_if_stranded(const StatePoint& point) const;

  const Model& model_;
  const std::vector<Body>& balls_;
  double negligible_;
  Contacts contacts_;
  ForceTerms force_terms_;
  std::vector<FrictionMode>& friction_modes_;
  std::map<std::uint64_t, double>& jumps_;
};

}  // namespace trundle::precise
