#pragma once

#include "state/state.hpp"

namespace trundle::precise {

/// Which pairings are closed, and the forces there. A pairing closes and opens only in `update`, so that
/// the equations are smooth between events.
class Contacts {
 public:
  Contacts(const Model& model, State& state)
      : model_(model),
        balls_(state.bodies.all),
        surfaces_(state.surfaces),
        closed_(state.precise.regime.closed) {}

  [[nodiscard]] Gap gap(const Pairing& pairing, const StatePoint& point) const;

  /// Replaces `near` by the pairings that may be closed at some time between two moments. False if, for one
  /// of them, the moments are too far apart for its gap to be a simple curve.
  bool list_near(const StatePoint& from, const StatePoint& to, std::vector<Pairing>& near) const;

  [[nodiscard]] bool is_closed(const Pairing& pairing) const { return find(pairing) != nullptr; }
  /// True if it has to close or to open.
  [[nodiscard]] bool is_due(const Pairing& pairing, const StatePoint& point) const;
  /// Needs only the balls' places and velocities, and may follow a change of the balls.
  void update(const StatePoint& point);

  [[nodiscard]] const std::vector<Contact>& closed() const { return closed_; }
  void add_forces(StatePoint& point) const;
  /// True if the ball's centre has nearly reached what it presses on.
  [[nodiscard]] bool has_collapsed(const Press& press) const {
    return press.gap.depth > (press.pairing.kind == Pairing::kBall ? 0.45 : 0.9) * size(press.pairing);
  }
  [[nodiscard]] const std::string& other_name(const Pairing& pairing) const;

 private:
  template <class Visit>
  void for_each_pairing(const Visit& visit) const;
  [[nodiscard]] const Contact* find(const Pairing& pairing) const;
  [[nodiscard]] const PairLaw& law_of(const Pairing& pairing) const;
  [[nodiscard]] double reach(const Pairing& pairing) const;
  [[nodiscard]] double size(const Pairing& pairing) const;
  [[nodiscard]] double least_clearance(const Pairing& pairing, const StatePoint& point) const;
  /// `shared` is the factor by which sharing the ball with other contacts raises the inverse mass.
  void add_force(const Contact& contact, const Gap& now, double shared, StatePoint& point) const;
  void add_forces_across_seams(std::span<const Contact> of_ball, StatePoint& point) const;

  const Model& model_;
  const std::vector<Body>& balls_;
  const Surfaces& surfaces_;
  std::vector<Contact>& closed_;
};

}  // namespace trundle::precise
