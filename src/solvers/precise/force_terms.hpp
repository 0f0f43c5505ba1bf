#pragma once

#include <map>

#include "solvers/precise/contacts.hpp"

namespace trundle::precise {

/// Springs, drag, formulas and held loads. They all act at a ball's centre. Springs break, and forces begin
/// and end, only in `update`.
class ForceTerms {
 public:
  ForceTerms(const Model& model, State& state)
      : forces_(model.forces),
        balls_(state.bodies.all),
        held_(state.control.loads),
        broken_(state.broken_springs),
        regime_(state.precise.regime) {}

  void add_forces(const Contacts& contacts, StatePoint& point) const;
  [[nodiscard]] double energy(const StatePoint& point) const;

  [[nodiscard]] bool is_due(const StatePoint& point) const;
  /// Needs only the balls' places and velocities.
  void update(const StatePoint& point);

  /// Finds the ends of the springs that hold. `update` does so too.
  void connect();

  /// At most `longest`. The integrator's error cannot show a pulse that falls between its samples.
  [[nodiscard]] double longest_step(const StatePoint& point, double longest) const;

  /// True if a force is still to begin or to change, so that stillness now is not rest.
  [[nodiscard]] bool has_more_to_come() const;

 private:
  struct Link {
    laws::SpringLaw<double> law;
    double breaks_at;
    std::size_t first, second;
    std::uint64_t id;
  };

  [[nodiscard]] static laws::SpringForce<double> force_of(const Link& link, const StatePoint& point);
  void add_drag(const Drag& drag, std::size_t ball, StatePoint& point) const;
  void add_formula(const AppliedForce& force, std::size_t ball, StatePoint& point) const;
  void add_pair_force(const Pairing& pairing, StatePoint& point) const;

  const Forces& forces_;
  const std::vector<Body>& balls_;
  const std::map<std::uint64_t, HeldLoad>& held_;
  std::vector<Link> links_;  // The springs that hold.
  std::map<std::uint64_t, double>& broken_;
  Regime& regime_;
};

}  // namespace trundle::precise
