#include "app/studies/amounts.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "app/api/values.hpp"
#include "io/document/toml_writer.hpp"
#include "io/formats/cells.hpp"

namespace trundle::studies {
namespace {

// Throws InputError with the cause but no place.
Amount parse_amount(const Value& value) {
  if (const auto* number = std::get_if<double>(&value.content()); number != nullptr && std::isfinite(*number))
    return {*number, "", {*number}};
  const auto* written = std::get_if<std::string>(&value.content());
  if (written == nullptr) throw InputError(quoted_text(text_of(value)) + " is not a finite number");
  Amount amount{.si = parse_quantity(*written)};
  std::string_view text = trimmed(*written);
  if (text.starts_with('+')) text.remove_prefix(1);
  const char* end = std::from_chars(text.data(), text.data() + text.size(), amount.number).ptr;
  amount.unit = trimmed(text.substr(end - text.data()));
  return amount;
}

}  // namespace

std::optional<Amount> amount_in(const Value& value) {
  try {
    return parse_amount(value);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Amount read_amount(const Value& value, const std::string& whose) {
  try {
    return parse_amount(value);
  } catch (const InputError& error) {
    throw InputError(whose + ": " + error.what());
  }
}

Interval::Interval(const std::string& key, const Value& low, const Value& high) {
  const std::string whose = located({kVary}, key);
  const Amount first = read_amount(low, whose), last = read_amount(high, whose);
  const std::string ends = fmt::format("from {} to {}", text_of(low), text_of(high));
  // Zero needs no unit, but the 2 of "2:5 cm" could be metres or centimetres.
  const auto is_bare_zero = [](const Amount& end) { return end.unit.empty() && end.number == 0; };
  const bool are_alike = first.unit.empty() == last.unit.empty() && first.si.dimension == last.si.dimension &&
                         first.si.angle_power == last.si.angle_power;
  if (!are_alike && !is_bare_zero(first) && !is_bare_zero(last))
    throw InputError(fmt::format("{}: both ends of the range {} need a unit of one kind", whose, ends));
  unit_ = first.unit.empty() ? last.unit : first.unit;
  low_ = first.number;
  high_ = last.unit == unit_ ? last.number : last.si.value / unit_size();
  if (!(low_ < high_))
    throw InputError(fmt::format("{}: the range {} is empty; its first end must be the lower", whose, ends));
  if (!std::isfinite(high_ - low_))
    throw InputError(fmt::format("{}: the range {} is too wide", whose, ends));
}

double Interval::unit_size() const { return parse_quantity("1 " + unit_).value; }

Value Interval::value_of(double number, int digits) const {
  const std::string rounded = fmt::format("{:.{}g}", number, digits);
  if (unit_.empty()) return parse_number(rounded).value();
  return rounded + " " + unit_;
}

std::string text_of(const Value& value) {
  const auto* text = std::get_if<std::string>(&value.content());
  return text != nullptr ? *text : toml_value(to_node(value));
}

}  // namespace trundle::studies
