// A number or a vector that changes with time in a way that is known beforehand.
#pragma once

#include <memory>
#include <vector>

#include "collision/bounds.hpp"
#include "core/location.hpp"

namespace trundle {

namespace lang {
class Formula;
}

/// A constant, a table or a formula in `t`. T is double or Vec3. It never changes, and copies are cheap.
template <class T>
class Schedule {
 public:
  Schedule(const T& constant = {}) : constant_(constant) {}
  /// Straight between the times, which ascend, and level outside them. It jumps at a time that is there
  /// twice.
  Schedule(std::vector<double> times, std::vector<T> values);
  /// The formula's one input is the time. `origin` is blamed if it gives no finite value.
  Schedule(const lang::Formula& formula, const Origin& origin);

  [[nodiscard]] bool is_constant() const { return !course_; }
  [[nodiscard]] bool is_zero() const { return is_constant() && constant_ == T{}; }
  [[nodiscard]] bool is_formula() const;
  /// Of a formula.
  [[nodiscard]] Origin origin() const;

  /// At a jump, the value after it.
  [[nodiscard]] T at(double time) const { return course_ ? varying_at(time) : constant_; }
  /// The rate of change. At a kink, that after it.
  [[nodiscard]] T slope_at(double time) const;

  /// The first time after `time`, and by `until`, at which it bends or jumps; otherwise infinity.
  [[nodiscard]] double next_kink(double time, double until = kInfinity) const;
  /// The end of a stretch from `time`, by `until`, in which a formula turns through about a radian at most.
  [[nodiscard]] double calm_until(double time, double until) const;
  /// The same for a stretch that has no kink inside either. Steps that divide such stretches miss no pulse.
  [[nodiscard]] double smooth_until(double time, double until) const {
    until = calm_until(time, until);
    return min(until, next_kink(time, until));
  }

  /// Whether it keeps one value from `time` until `until`.
  [[nodiscard]] bool is_level_after(double time, double until = kInfinity) const;
  /// No value between these times is larger in size. For a formula the bound may be loose, or infinite.
  [[nodiscard]] double largest(double from, double until = kInfinity) const;

 private:
  struct Course;
  [[nodiscard]] T varying_at(double time) const;

  T constant_{};
  std::shared_ptr<const Course> course_;
};

extern template class Schedule<double>;
extern template class Schedule<Vec3>;

}  // namespace trundle
