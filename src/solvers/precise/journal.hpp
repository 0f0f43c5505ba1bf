#pragma once

#include "solvers/precise/dynamics.hpp"

namespace trundle::precise {

/// What is worth remembering of the moments that have passed. It has no effect on the motion.
class Journal {
 public:
  Journal(const Dynamics& dynamics, State& state)
      : dynamics_(dynamics), balls_(state.bodies.all), ended_(state.impacts), notes_(state.precise.notes) {}

  /// Call at the end of every stride, and again after an event.
  void note(const StatePoint& point);

  /// `now` is no earlier than the last note.
  [[nodiscard]] std::optional<double> rest_since(std::size_t ball, const StatePoint& now) const;
  [[nodiscard]] std::optional<double> friction_needed(std::size_t ball, const StatePoint& now) const;

 private:
  void note_press(const Press& press, double time);
  void close_impacts();

  const Dynamics& dynamics_;
  const std::vector<Body>& balls_;
  std::vector<Impact>& ended_;
  Notes& notes_;
};

}  // namespace trundle::precise
