#pragma once

#include "app/studies/amounts.hpp"
#include "app/studies/axis.hpp"
#include "trundle/studies.hpp"

namespace trundle::studies {

/// The values of a fitted key, by their places from 0 to 1. A range of ten to one or more is spread by
/// ratios.
class KeyRange {
 public:
  explicit KeyRange(const FittedKey& fitted) : key_(fitted.key), interval_(key_, fitted.low, fitted.high) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_logarithmic() const {
    return interval_.low() > 0 && interval_.high() >= 10 * interval_.low();
  }

  /// With few enough digits to be copied: a chaotic run repeats only if every one of them does.
  [[nodiscard]] Value value_at(double place) const;
  [[nodiscard]] double si_at(double place) const { return amount_in(value_at(place))->si.value; }
  /// In SI, what a small share of the range comes to at a place.
  [[nodiscard]] double si_width(double place, double share) const;
  /// Nothing for a value that is not in the range.
  [[nodiscard]] std::optional<double> place_of(const Value& value) const;
  /// "2.134 ± 0.012 cm", from an error in SI.
  [[nodiscard]] std::string reading(double place, double error) const;
  /// `given` is the scene's own value, whose unit tells the kind if the bounds have none.
  [[nodiscard]] Axis axis(const std::optional<Value>& given) const;

 private:
  [[nodiscard]] double number_at(double place) const;

  std::string key_;
  Interval interval_;
};

}  // namespace trundle::studies
