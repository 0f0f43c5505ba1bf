// The numbers that a study is given, with their units.
#pragma once

#include "core/units/quantity.hpp"
#include "trundle/scene.hpp"

namespace trundle::studies {

/// The place that messages name for the values of varied keys.
inline constexpr const char* kVary = "vary";

/// A number and its unit as they were written.
struct Amount {
  double number = 0;
  std::string unit;  ///< Empty for a bare number, which is in SI.
  Quantity si;
};

/// Nothing for a name, a formula, a flag or a list.
std::optional<Amount> amount_in(const Value& value);
/// Refuses those, in the name of `whose`.
Amount read_amount(const Value& value, const std::string& whose);

/// The values between two ends. They keep the unit of the ends, so that the scene checks it.
class Interval {
 public:
  /// Refuses an empty one.
  Interval(const std::string& key, const Value& low, const Value& high);

  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_; }
  [[nodiscard]] const std::string& unit() const { return unit_; }
  /// What one of the unit is in SI.
  [[nodiscard]] double unit_size() const;
  /// A number of the unit, rounded to so many digits.
  [[nodiscard]] Value value_of(double number, int digits) const;

 private:
  double low_, high_;
  std::string unit_;
};

/// As it would follow `KEY=` on the command line.
std::string text_of(const Value& value);

}  // namespace trundle::studies
