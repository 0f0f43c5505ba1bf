#pragma once

#include "core/location.hpp"
#include "language/formula.hpp"
#include "laws/normal_spring.hpp"

namespace trundle {

/// A user's own normal force, in `depth`, its `rate`, the contact's `radius` R* and its `modulus` E*.
/// Its value at rate 0 is the elastic part, and the rest is a dashpot.
class NormalFormula {
 public:
  /// `force` takes those four inputs, in that order.
  NormalFormula(std::string text, Origin origin, const lang::Formula& force);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] const lang::Formula& formula() const { return formula_; }
  [[nodiscard]] bool has_own_damping() const;

  [[nodiscard]] laws::NormalSpring<double> spring(double depth, double rate, double radius,
                                                  double modulus) const;
  [[nodiscard]] double energy(double depth, double radius, double modulus) const;
  /// The power of depth with which the force grows in a typical contact; exact for a power law.
  [[nodiscard]] double exponent(double modulus) const;

 private:
  std::string text_;
  Origin origin_;
  lang::Formula formula_;  // The force, and its derivatives by depth and by rate.
};

}  // namespace trundle
