// The keys and targets of studies, from the text that the command takes.
#include <fmt/format.h>

#include <cmath>

#include "app/studies/amounts.hpp"
#include "app/studies/limits.hpp"
#include "app/studies/varied_key.hpp"
#include "io/document/toml_reader.hpp"
#include "io/formats/cells.hpp"
#include "trundle/studies.hpp"

namespace trundle {
namespace {

using studies::kVary;

// Cuts at the marks that stand outside quotes and brackets.
std::vector<std::string> pieces_of(std::string_view text, char mark) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  bool in_quotes = false;
  for (const char c : text) {
    if (c == '"') in_quotes = !in_quotes;
    if (!in_quotes) depth += int{c == '[' || c == '(' || c == '{'} - int{c == ']' || c == ')' || c == '}'};
    if (c == mark && depth == 0 && !in_quotes) {
      pieces.emplace_back();
    } else {
      pieces.back() += c;
    }
  }
  for (std::string& piece : pieces) piece = std::string(trimmed(piece));
  return pieces;
}

std::pair<std::string, std::string> sides_of(std::string_view text, const char* source, const char* form) {
  const std::string left = pieces_of(text, '=')[0];
  const std::size_t equals = text.find('=', text.find(left) + left.size());
  if (left.empty() || equals == std::string_view::npos || trimmed(text.substr(equals + 1)).empty())
    refuse({source}, fmt::format("{} must be {}", quoted_text(text), form));
  return {left, std::string(text.substr(equals + 1))};
}

// As --set reads it.
Value value_written(const std::string& text, const std::string& key, const char* source) {
  if (text.empty()) refuse({source}, key + ": a value is missing");
  std::optional<Value> value;
  try {
    const Node table = parse_assignment("value=" + text);
    value = studies::to_value(std::get<Node::Table>(table.value).at("value"));
  } catch (const InputError&) {
    value.reset();
  }
  if (!value) {
    refuse({source},
           fmt::format("{}: {} is not a number, a quantity, a name or a list", key, quoted_text(text)));
  }
  return *value;
}

}  // namespace

SweptKey SweptKey::range(std::string key, const Value& low, const Value& high, std::size_t count) {
  const studies::Interval interval(key, low, high);
  if (count < 2 || count > studies::kMostSweptRuns) {
    refuse({kVary}, fmt::format("{}: a range needs a count from 2 to {}, but has {}", key,
                                studies::kMostSweptRuns, count));
  }
  SweptKey swept{std::move(key), {}};
  const double width = interval.high() - interval.low();
  for (std::size_t k = 0; k < count; ++k) {
    const double number = interval.low() + width * static_cast<double>(k) / static_cast<double>(count - 1);
    // Without the rounding errors of the sum, so that 0.06 is not 0.06000000000000001.
    const bool is_zero = k > 0 && std::abs(number) < 1e-14 * width;
    swept.values.push_back(interval.value_of(k + 1 == count ? interval.high() : is_zero ? 0 : number, 14));
  }
  return swept;
}

SweptKey SweptKey::parse(std::string_view text) {
  constexpr const char* kForm = "KEY=LOW:HIGH:COUNT or KEY=A,B";
  const auto [key, right] = sides_of(text, kVary, kForm);
  const std::vector<std::string> ends = pieces_of(right, ':');
  if (ends.size() == 1) {
    SweptKey swept{key, {}};
    for (const std::string& piece : pieces_of(right, ','))
      swept.values.push_back(value_written(piece, key, kVary));
    return swept;
  }
  const std::optional<std::uint64_t> count = ends.size() == 3 ? parse_whole_number(ends[2]) : std::nullopt;
  if (!count) refuse({kVary}, fmt::format("{} must be {}", quoted_text(text), kForm));
  return range(key, value_written(ends[0], key, kVary), value_written(ends[1], key, kVary), *count);
}

FittedKey FittedKey::parse(std::string_view text) {
  const auto [key, right] = sides_of(text, kVary, "KEY=LOW:HIGH");
  const std::vector<std::string> ends = pieces_of(right, ':');
  if (ends.size() != 2) refuse({kVary}, quoted_text(text) + " must be KEY=LOW:HIGH");
  return {key, value_written(ends[0], key, kVary), value_written(ends[1], key, kVary)};
}

FitTarget FitTarget::parse(std::string_view text) {
  const auto [name, right] = sides_of(text, "to", "NAME.COLUMN=VALUE");
  const auto value = [&, &measure = name](std::string_view part) {
    return value_written(std::string(trimmed(part)), measure, "to");
  };
  for (const std::string_view sign : {"+-", "+/-", "±"}) {
    if (const std::size_t at = right.find(sign); at != std::string::npos)
      return {name, value(right.substr(0, at)), value(right.substr(at + sign.size()))};
  }
  return {name, value(right)};
}

}  // namespace trundle
