#pragma once

#include <cstdint>
#include <functional>

namespace trundle {

/// Moves a State through time. All that it keeps beside the State can be made again from it.
class Solver {
 public:
  virtual ~Solver() = default;

  /// Exactly one of these two is called first: for a scene's start, or for a State that a solver has left.
  virtual void begin() = 0;
  virtual void resume() = 0;

  /// Takes at most `most_steps` toward `time`. Returns true once it is there, as nearly as the solver can be,
  /// or at rest in a scene that runs until rest. Throws RunError if the run blows up.
  virtual bool advance(double time, std::uint64_t most_steps) = 0;
  /// If so, `advance` stops at the last step that ends by its time, and `cut_step` can go the rest of the
  /// way.
  [[nodiscard]] virtual bool cuts_steps() const { return false; }
  /// Takes only the part of the coming step that ends at `time`.
  virtual void cut_step(double /*time*/) {}
  /// Nothing moves, relative to what it lies on, but what has fallen off; and nothing is known to be on its
  /// way.
  [[nodiscard]] virtual bool at_rest() const = 0;

  /// Between these two calls the State's bodies, particles and step plan, and the model's forces, may change.
  /// The energy that the changes add counts as work.
  virtual void begin_edit() = 0;
  virtual void end_edit() = 0;
  /// Calls `change`, which may set how things are driven from now on, but must move nothing.
  virtual void steer(const std::function<void()>& change) {
    begin_edit();
    change();
    end_edit();
  }

  /// In place of the `end_edit` of another solver, whose scene has changed so that it suits this one.
  void take_over(const Solver& other) {
    balance_before_edit_ = other.balance_before_edit_;
    end_edit();
  }

 protected:
  double balance_before_edit_ = 0;
};

}  // namespace trundle
