#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "core/location.hpp"
#include "core/units/unit.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

bool skip(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

std::optional<double> take_decimal(std::string_view& text) {
  const double sign = skip(text, "-") ? -1 : 1;
  if (!starts_with_digit(text)) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, std::chars_format::fixed);
  if (error != std::errc{}) return std::nullopt;
  text = {end, text.end()};
  return sign * value;
}

std::optional<double> take_fraction(std::string_view& text) {
  const auto above = take_decimal(text);
  const auto below = skip(text, "/") ? take_decimal(text) : 1.0;
  if (!above || !below || !skip(text, ")")) return std::nullopt;
  return *above / *below;
}

std::optional<double> take_superscript(std::string_view& text) {
  constexpr std::array<std::string_view, 9> kDigits{"¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  const double sign = skip(text, "⁻") ? -1 : 1;
  for (std::size_t i = 0; i < kDigits.size(); ++i) {
    if (skip(text, kDigits[i])) return sign * static_cast<double>(i + 1);
  }
  return std::nullopt;
}

// Leaves `text` as it is unless it starts with a whole power.
std::optional<double> take_power(std::string_view& text) {
  std::string_view rest = text;
  std::optional<double> power;
  if (skip(rest, "^(")) {
    power = take_fraction(rest);
  } else if (skip(rest, "^") || starts_with_digit(rest)) {
    power = take_decimal(rest);
  } else {
    power = take_superscript(rest);
  }
  if (power) text = rest;
  return power;
}

// quotient = [product] {"/" factor}    product = factor {["*"] factor}    factor = (name | "(" quotient ")")
// [power]
class UnitReader {
 public:
  explicit UnitReader(std::string_view text) : whole_(text), rest_(text) {}

  Unit read() {
    constexpr std::size_t kLongest = 200;  // Which also bounds the nesting.
    if (whole_.size() > kLongest) fail("it is too long");
    const Unit unit = quotient();
    if (!rest_.empty()) fail("unexpected " + quoted_text(rest_));
    return unit;
  }

 private:
  Unit quotient() {
    skip_spaces();
    const bool has_one = skip(rest_, "1");
    skip_spaces();
    Unit unit = has_one || rest_.starts_with('/') ? Unit{} : product();
    while (skip(rest_, "/")) {
      unit = multiplied(unit, power_of(factor(), -1));
      if (another_factor_follows()) {
        fail("a product after '/' is ambiguous; write a/(b c) or a/b/c to divide by both, or else a c/b");
      }
    }
    return unit;
  }

  Unit product() {
    Unit unit = factor();
    while (another_factor_follows()) unit = multiplied(unit, factor());
    return unit;
  }

  bool another_factor_follows() {
    skip_spaces();
    return skip(rest_, "*") || skip(rest_, "·") || rest_.starts_with('(') || unit_name_length(rest_) > 0;
  }

  Unit factor() {
    skip_spaces();
    const Unit base = skip(rest_, "(") ? bracketed() : named();
    if (const auto power = take_power(rest_)) return power_of(base, *power);
    if (rest_.starts_with('^') || rest_.starts_with('-') || rest_.starts_with("**")) {
      fail("write a power as in m^2, s^-1, m^1.5 or m^(1/3)");
    }
    return base;
  }

  Unit bracketed() {
    const Unit unit = quotient();
    if (!skip(rest_, ")")) fail("a ')' is missing");
    return unit;
  }

  Unit named() {
    const std::string_view name = rest_.substr(0, unit_name_length(rest_));
    if (name.empty())
      fail(rest_.empty() ? "a name is missing at its end" : "unexpected " + quoted_text(rest_));
    const auto unit = find_unit(name);
    if (!unit) throw InputError(fmt::format("unknown unit {}; {}", quoted_text(name), unit_suggestion(name)));
    rest_.remove_prefix(name.size());
    return *unit;
  }

  Unit multiplied(const Unit& a, const Unit& b) const {
    const Dimension dimension = a.dimension * b.dimension;
    if (!in_range(dimension)) fail("its powers are too large");
    return {dimension,
            a.times * b.times,
            a.over * b.over,
            a.decades + b.decades,
            a.angle_power + b.angle_power,
            a.counts_cycles || b.counts_cycles};
  }

  Unit power_of(const Unit& base, double power) const {
    if (!(std::abs(power) <= Dimension::kLargestPower)) fail("its powers are too large");
    const auto dimension = raised(base.dimension, power);
    if (!dimension || std::abs(base.angle_power * power) > Dimension::kLargestPower) {
      fail("a power must be small and a simple fraction, such as 1.5 or (1/3)");
    }
    Unit unit{*dimension,
              std::pow(base.times, std::abs(power)),
              std::pow(base.over, std::abs(power)),
              base.decades * power,
              base.angle_power * power,
              base.counts_cycles};
    if (power < 0) std::swap(unit.times, unit.over);
    return unit;
  }

  void skip_spaces() {
    while (skip(rest_, " ") || skip(rest_, "\t") || skip(rest_, "\u00a0")) {
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("cannot read the unit {}: {}", quoted_text(whole_), cause));
  }

  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace

std::size_t unit_power_length(std::string_view text) {
  std::string_view rest = text;
  return take_power(rest) ? text.size() - rest.size() : 0;
}

Unit read_unit(std::string_view text) { return UnitReader(text).read(); }

}  // namespace trundle
