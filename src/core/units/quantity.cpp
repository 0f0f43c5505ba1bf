#include "core/units/quantity.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "core/location.hpp"
#include "core/units/unit.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

// Moves the decimal point in the number's text, because 28.575 / 1000 is not the double 0.028575.
double shifted(double number, double decades) {
  if (decades == 0) return number;
  if (decades != std::round(decades) || std::abs(decades) > 1000) return number * std::pow(10.0, decades);
  char digits[32];
  const char* end =
      std::to_chars(std::begin(digits), std::end(digits), number, std::chars_format::scientific).ptr;
  const std::string_view scientific(digits, end);
  const std::size_t mark = scientific.find('e');
  const int exponent = std::stoi(std::string(scientific.substr(mark + 1))) + static_cast<int>(decades);
  const std::string moved = fmt::format("{}e{}", scientific.substr(0, mark), exponent);
  double result = std::numeric_limits<double>::infinity();  // Stays so if out of range.
  std::from_chars(moved.data(), moved.data() + moved.size(), result);
  return result;
}

Quantity in_si(double number, const Unit& unit, std::string_view text) {
  double value = number * unit.times / unit.over;
  if (std::isfinite(value)) {
    value = unit.over == 1 ? shifted(value, unit.decades)
                           : shifted(number, unit.decades) * unit.times / unit.over;
  }
  if (!std::isfinite(value) || (value == 0 && number != 0)) {
    throw InputError(quoted_text(text) + " is too large or too small to compute with");
  }
  return {value, unit.dimension, static_cast<int>(std::lround(unit.angle_power)), unit.counts_cycles};
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpaces) + 1 - first);
}

}  // namespace

Quantity parse_quantity(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (rest.starts_with('+') && !rest.starts_with("+-")) rest.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error == std::errc::result_out_of_range) {
    throw InputError(quoted_text(text) + " is too large or too small to compute with");
  }
  if (error != std::errc{} || !std::isfinite(number)) {
    throw InputError(quoted_text(text) + " does not start with a number; write a quantity as in '9.81 m/s2'");
  }
  rest = trimmed(rest.substr(end - rest.data()));
  if (rest.starts_with(',')) {
    throw InputError(quoted_text(text) +
                     " has a comma; write a decimal point and no separators, as in '1250.5 mm'");
  }
  return in_si(number, rest.empty() ? Unit{} : read_unit(rest), text);
}

Quantity parse_unit(std::string_view text) { return in_si(1, read_unit(trimmed(text)), text); }

}  // namespace trundle
