#include "app/studies/key_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace trundle::studies {

double KeyRange::number_at(double place) const {
  const double low = interval_.low(), high = interval_.high();
  return is_logarithmic() ? low * std::pow(high / low, place) : low + (high - low) * place;
}

Value KeyRange::value_at(double place) const {
  const double low = interval_.low(), high = interval_.high();
  const double narrowness = std::log10(std::max(std::abs(low), std::abs(high)) / (high - low));
  const int digits = std::clamp(8 + static_cast<int>(std::lround(narrowness)), 8, 17);
  // Rounding must not carry a value past its bound.
  const double rounded = amount_in(interval_.value_of(number_at(place), digits))->number;
  if (place > 0 && place < 1 && rounded > low && rounded < high) return interval_.value_of(rounded, digits);
  return interval_.value_of(place < 0.5 ? low : high, 15);
}

double KeyRange::si_width(double place, double share) const {
  const double low = interval_.low(), high = interval_.high();
  return share * interval_.unit_size() *
         (is_logarithmic() ? number_at(place) * std::log(high / low) : high - low);
}

std::optional<double> KeyRange::place_of(const Value& value) const {
  const std::optional<Amount> amount = amount_in(value);
  if (!amount) return std::nullopt;
  const double low = interval_.low(), high = interval_.high();
  const double number = amount->si.value / interval_.unit_size();
  if (number < low || number > high) return std::nullopt;
  return is_logarithmic() ? std::log(number / low) / std::log(high / low) : (number - low) / (high - low);
}

std::string KeyRange::reading(double place, double error) const {
  const double number = number_at(place), spread = error / interval_.unit_size();
  const std::string unit = interval_.unit().empty() ? "" : " " + interval_.unit();
  if (!std::isfinite(spread)) return fmt::format("{:.4g}{}, but the data do not settle it", number, unit);
  // Down to the error's second digit.
  const double decades = std::floor(std::log10(std::abs(number))) - std::floor(std::log10(spread));
  const int digits = std::isfinite(decades) ? static_cast<int>(std::clamp(decades + 2, 2.0, 8.0)) : 8;
  return fmt::format("{:.{}g} ± {:.2g}{}", number, digits, spread, unit);
}

Axis KeyRange::axis(const std::optional<Value>& given) const {
  for (const Value& value : {value_at(1), given.value_or(0)}) {
    if (const auto amount = amount_in(value); amount && !amount->unit.empty()) return {key_, amount->si};
  }
  return {key_};
}

}  // namespace trundle::studies
