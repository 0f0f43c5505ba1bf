#pragma once

#include "solvers/impact_curve.hpp"
#include "solvers/precise/dynamics.hpp"
#include "solvers/precise/peak.hpp"

namespace trundle::precise {

/// What is worth remembering of the moments that have passed. It has no effect on the motion.
class Journal {
 public:
  Journal(const Dynamics& dynamics, const std::vector<Body>& balls) : dynamics_(dynamics), balls_(balls) {}

  /// Call at the end of every stride, and again after an event.
  void note(const StatePoint& point);

  std::vector<Impact> take_impacts();
  /// `now` is no earlier than the last note.
  [[nodiscard]] std::optional<double> rest_since(std::size_t ball, const StatePoint& now) const;
  [[nodiscard]] std::optional<double> friction_needed(std::size_t ball, const StatePoint& now) const;
  /// As of the last note.
  [[nodiscard]] bool all_rest() const { return all_rest_; }

  void serialise(Archive& archive);

 private:
  struct OpenImpact {
    Impact impact;  // As if it ended at the last note.
    Peak depth, force;
    ImpactCurve curve;
    bool is_seat = false, goes_on = false;
  };

  struct BallNotes {
    std::optional<double> rest_since;
    Peak friction;
  };

  void note_press(const Press& press, double time);
  void close_impacts();

  const Dynamics& dynamics_;
  const std::vector<Body>& balls_;
  std::map<Pairing::Key, OpenImpact> open_;
  std::vector<Impact> ended_;
  std::map<std::uint64_t, BallNotes> notes_;  // By id.
  bool all_rest_ = false;
};

}  // namespace trundle::precise
