// The sum of a Schedule over time, from time 0: an amount, a way travelled or a rotation.
#pragma once

#include "core/math/quaternion.hpp"
#include "model/schedule.hpp"

namespace trundle {

/// It depends on the time alone, whatever was asked before, and any number of threads may ask. It is exact
/// for tables, and right to about 1e-11 for formulas and for a spin whose axis turns.
template <class Rate, class Sum>
class Integral {
 public:
  Integral() = default;
  explicit Integral(Schedule<Rate> rate);

  [[nodiscard]] const Schedule<Rate>& rate() const { return rate_; }
  [[nodiscard]] Sum at(double time) const;

 private:
  class Pieces;

  Schedule<Rate> rate_;
  std::shared_ptr<Pieces> pieces_;  // Null for a constant.
};

using Amount = Integral<double, double>;
using Travel = Integral<Vec3, Vec3>;
/// Of a spin in the world's frame.
using Turn = Integral<Vec3, Quaternion>;

extern template class Integral<double, double>;
extern template class Integral<Vec3, Vec3>;
extern template class Integral<Vec3, Quaternion>;

}  // namespace trundle
