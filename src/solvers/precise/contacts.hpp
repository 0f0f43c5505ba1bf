#pragma once

#include "solvers/precise/state_point.hpp"

namespace trundle::precise {

/// Which pairings are closed, and the forces there. A pairing closes and opens only in `update`, so that
/// the equations are smooth between events.
class Contacts {
 public:
  Contacts(const Model& model, const std::vector<Body>& balls) : model_(model), balls_(balls) {}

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
  [[nodiscard]] double energy(const Press& press) const {
    return law_of(press.pairing).energy(press.radius, max(0.0, press.gap.depth));
  }

  /// True if the ball's centre has nearly reached what it presses on.
  [[nodiscard]] bool has_collapsed(const Press& press) const {
    return press.gap.depth > (press.pairing.kind == Pairing::kBall ? 0.45 : 0.9) * size(press.pairing);
  }
  [[nodiscard]] const std::string& other_name(const Pairing& pairing) const;

  void serialise(Archive& archive);

 private:
  template <class Visit>
  void for_each_pairing(const Visit& visit) const;
  [[nodiscard]] const Contact* find(const Pairing& pairing) const;
  [[nodiscard]] const PairLaw& law_of(const Pairing& pairing) const;
  [[nodiscard]] double reach(const Pairing& pairing) const;
  [[nodiscard]] double size(const Pairing& pairing) const;
  [[nodiscard]] double least_clearance(const Pairing& pairing, const StatePoint& point) const;
  void press(const Contact& contact, StatePoint& point) const;

  const Model& model_;
  const std::vector<Body>& balls_;
  std::vector<Contact> closed_;  // By key.
};

}  // namespace trundle::precise
