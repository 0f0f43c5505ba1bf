#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace trundle {
class Archive;
}

namespace trundle::precise {

using Numbers = std::vector<double>;

/// Solves y' = f(y, t) from t = 0 with Dormand and Prince's adaptive method of order 5, and gives y anywhere
/// within the last step.
class Integrator {
 public:
  using Equations = std::function<void(const Numbers& state, Numbers& rates, double time)>;

  /// A step's error in each number is kept under `tolerance * (1 + |number|)`.
  Integrator(Equations equations, double tolerance);
  ~Integrator();

  void restart(const Numbers& state);
  /// False if no step is short enough.
  [[nodiscard]] bool step(double longest);

  [[nodiscard]] double begin() const { return begin_.time; }
  [[nodiscard]] double end() const { return end_.time; }
  void interpolate(double time, Numbers& state) const;

  void serialise(Archive& archive);

 private:
  struct Method;
  struct Knot {
    double time = 0;
    Numbers state, rates;
  };

  void repeat_last_step();

  Equations equations_;
  double tolerance_;
  std::unique_ptr<Method> method_;
  Knot begin_, end_;
  double last_step_ = 0, next_step_ = 0;  // The last is 0 if there has been none since the restart.
};

}  // namespace trundle::precise
