#pragma once

#include <functional>
#include <memory>

#include "state/precise/solution.hpp"

namespace trundle::precise {

/// Solves y' = f(y, t) from t = 0 with Dormand and Prince's adaptive method of order 5, and gives y anywhere
/// within the last step.
class Integrator {
 public:
  using Equations = std::function<void(const Numbers& state, Numbers& rates, double time)>;

  /// A step's error in each number is kept under `tolerance * (1 + |number|)`.
  Integrator(Equations equations, double tolerance, Step& step);
  ~Integrator();

  void restart(const Numbers& state);
  /// Call if the step has been taken by another integrator.
  void resume();
  /// False if no step is short enough.
  [[nodiscard]] bool step(double longest);

  [[nodiscard]] double begin() const { return step_.begin.time; }
  [[nodiscard]] double end() const { return step_.end.time; }
  void interpolate(double time, Numbers& state) const;

 private:
  struct Method;
  Equations equations_;
  double tolerance_;
  std::unique_ptr<Method> method_;
  Step& step_;
};

}  // namespace trundle::precise
