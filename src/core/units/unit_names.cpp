#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "core/suggest.hpp"
#include "core/units/unit.hpp"

namespace trundle {
namespace {

using namespace dim;
using std::numbers::pi;

struct NamedUnit {
  std::string_view name;
  Unit unit;
};

constexpr Dimension kVolume = kLength * kLength * kLength;
constexpr double kPoundForce = 44482216152605;  // Times 1e-13 N, by definition.

constexpr std::array kPrefixable{
    NamedUnit{"m", {kLength}},
    NamedUnit{"g", {kMass, 1, 1, -3}},
    NamedUnit{"s", {kTime}},
    NamedUnit{"N", {kForce}},
    NamedUnit{"Pa", {kPressure}},
    NamedUnit{"J", {kTorque}},
    NamedUnit{"W", {kPower}},
    NamedUnit{"L", {kVolume, 1, 1, -3}},
    NamedUnit{"l", {kVolume, 1, 1, -3}},
    NamedUnit{"bar", {kPressure, 1, 1, 5}},
    NamedUnit{"Hz", {.dimension = kRate, .counts_cycles = true}},
    NamedUnit{"rad", {.angle_power = 1}},
};

constexpr std::array kPlain{
    NamedUnit{"in", {kLength, 254, 1, -4}},
    NamedUnit{"ft", {kLength, 3048, 1, -4}},
    NamedUnit{"yd", {kLength, 9144, 1, -4}},
    NamedUnit{"mi", {kLength, 1609344, 1, -3}},
    NamedUnit{"mph", {kSpeed, 44704, 1, -5}},
    NamedUnit{"knot", {kSpeed, 1852, 3600}},
    NamedUnit{"t", {kMass, 1, 1, 3}},
    NamedUnit{"lb", {kMass, 45359237, 1, -8}},
    NamedUnit{"oz", {kMass, 45359237, 16, -8}},
    NamedUnit{"lbf", {kForce, kPoundForce, 1, -13}},
    NamedUnit{"kgf", {kForce, 980665, 1, -5}},
    NamedUnit{"dyn", {kForce, 1, 1, -5}},
    NamedUnit{"erg", {kTorque, 1, 1, -7}},
    NamedUnit{"psi", {kPressure, kPoundForce, 254 * 254, -5}},
    NamedUnit{"ksi", {kPressure, kPoundForce, 254 * 254, -2}},
    NamedUnit{"atm", {kPressure, 101325}},
    NamedUnit{"P", {kViscosity, 1, 1, -1}},
    NamedUnit{"cP", {kViscosity, 1, 1, -3}},
    NamedUnit{"min", {kTime, 60}},
    NamedUnit{"h", {kTime, 3600}},
    NamedUnit{"day", {kTime, 86400}},
    NamedUnit{"deg", {kNone, pi, 180, 0, 1}},
    NamedUnit{"°", {kNone, pi, 180, 0, 1}},
    NamedUnit{"rev", {kNone, 2 * pi, 1, 0, 1}},
    NamedUnit{"rpm", {kRate, pi, 30, 0, 1}},
    NamedUnit{"%", {kNone, 1, 1, -2}},
};

struct Prefix {
  std::string_view name;
  int decades;
};

// The micro sign and the Greek mu look alike but are different characters.
constexpr std::array<Prefix, 13> kPrefixes{{{"p", -12},
                                            {"n", -9},
                                            {"u", -6},
                                            {"\u00b5", -6},
                                            {"\u03bc", -6},
                                            {"m", -3},
                                            {"c", -2},
                                            {"d", -1},
                                            {"h", 2},
                                            {"k", 3},
                                            {"M", 6},
                                            {"G", 9},
                                            {"T", 12}}};

// What people write for a unit, and how it is written here.
constexpr std::array<std::pair<std::string_view, std::string_view>, 24> kOtherSpellings{
    {{"metre", "m"},  {"meter", "m"},    {"sec", "s"},      {"second", "s"},    {"minute", "min"},
     {"hr", "h"},     {"hour", "h"},     {"gram", "g"},     {"kilogram", "kg"}, {"tonne", "t"},
     {"pound", "lb"}, {"lb", "lb"},      {"inch", "in"},    {"inches", "in"},   {"foot", "ft"},
     {"feet", "ft"},  {"degree", "deg"}, {"radian", "rad"}, {"newton", "N"},    {"Nm", "N*m"},
     {"Pas", "Pa*s"}, {"kph", "km/h"},   {"kmh", "km/h"},   {"mps", "m/s"}}};

template <std::size_t Size>
std::optional<Unit> find_in(const std::array<NamedUnit, Size>& table, std::string_view name) {
  const auto* found = std::ranges::find(table, name, &NamedUnit::name);
  return found == table.end() ? std::nullopt : std::optional(found->unit);
}

}  // namespace

std::optional<Unit> find_unit(std::string_view name) {
  if (const auto unit = find_in(kPlain, name)) return unit;
  if (const auto unit = find_in(kPrefixable, name)) return unit;
  for (const Prefix& prefix : kPrefixes) {
    if (!name.starts_with(prefix.name)) continue;
    if (auto unit = find_in(kPrefixable, name.substr(prefix.name.size()))) {
      unit->decades += prefix.decades;
      return unit;
    }
  }
  return std::nullopt;
}

std::string unit_suggestion(std::string_view name) {
  const std::string_view singular = name.ends_with('s') ? name.substr(0, name.size() - 1) : name;
  for (const auto& [other, usual] : kOtherSpellings) {
    if (other == name || other == singular) return "did you mean '" + std::string(usual) + "'?";
  }
  std::vector<std::string> usual{"mm", "cm", "km", "kg", "ms", "kN", "kPa", "MPa", "GPa"};
  for (const NamedUnit& named : kPrefixable) usual.emplace_back(named.name);
  for (const NamedUnit& named : kPlain) usual.emplace_back(named.name);
  return suggestion(name, usual);
}

std::size_t unit_name_length(std::string_view text) {
  for (const std::string_view sign : {"%", "°"}) {
    if (text.starts_with(sign)) return sign.size();
  }
  std::size_t length = text.starts_with("\u00b5") || text.starts_with("\u03bc") ? 2 : 0;
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  while (length < text.size() && is_letter(text[length])) ++length;
  return length;
}

}  // namespace trundle
