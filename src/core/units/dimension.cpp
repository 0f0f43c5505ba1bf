#include "core/units/dimension.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string_view>

namespace trundle {
namespace {

using namespace dim;
constexpr int kOne = Dimension::kOne;

struct Familiar {
  Dimension dimension;
  std::string_view noun;
  std::string_view unit = {};  ///< Empty where base units are the custom.
};

constexpr std::array kFamiliar{
    Familiar{kLength, "a length"},
    Familiar{kMass, "a mass"},
    Familiar{kTime, "a time"},
    Familiar{kRate, "a rate"},
    Familiar{kLength * kLength, "an area"},
    Familiar{kLength * kLength * kLength, "a volume"},
    Familiar{kSpeed, "a speed"},
    Familiar{kAcceleration, "an acceleration"},
    Familiar{kDensity, "a density"},
    Familiar{kInertia, "a moment of inertia"},
    Familiar{kForce, "a force", "N"},
    Familiar{kTorque, "a torque or energy", "N m"},
    Familiar{kStiffness, "a stiffness or surface energy", "N/m"},
    Familiar{kPressure, "a pressure", "Pa"},
    Familiar{kViscosity, "a viscosity", "Pa s"},
    Familiar{kPower, "a power", "W"},
    Familiar{kForce / Dimension{.metre = 3 * kOne / 2}, "a Hertz stiffness", "N/m^1.5"},
};

const Familiar* find_familiar(Dimension dimension) {
  const auto* found = std::ranges::find(kFamiliar, dimension, &Familiar::dimension);
  return found == kFamiliar.end() ? nullptr : found;
}

std::string power_text(std::string_view symbol, int power) {
  if (power == kOne) return std::string(symbol);
  if (power % (kOne / 4) == 0) return fmt::format("{}^{}", symbol, static_cast<double>(power) / kOne);
  const int common = std::gcd(power, kOne);
  return fmt::format("{}^({}/{})", symbol, power / common, kOne / common);
}

}  // namespace

std::optional<Dimension> raised(Dimension dimension, double exponent) {
  for (int* power : {&dimension.metre, &dimension.kilogram, &dimension.second}) {
    if (*power == 0) continue;
    const double exact = *power * exponent;
    const bool fits = std::abs(exact) <= Dimension::kLargestPower * kOne;
    if (!fits || std::abs(exact - std::round(exact)) > 1e-6) return std::nullopt;
    *power = static_cast<int>(std::lround(exact));
  }
  return dimension;
}

bool in_range(Dimension dimension) { return raised(dimension, 1).has_value(); }

std::string unit_text(Dimension dimension) {
  if (const Familiar* familiar = find_familiar(dimension); familiar && !familiar->unit.empty()) {
    return std::string(familiar->unit);
  }
  std::string above;
  std::string below;
  for (const auto& [symbol, power] :
       {std::pair{"kg", dimension.kilogram}, {"m", dimension.metre}, {"s", dimension.second}}) {
    if (power > 0) above += (above.empty() ? "" : " ") + power_text(symbol, power);
    if (power < 0) below += "/" + power_text(symbol, -power);
  }
  return (above.empty() && !below.empty() ? "1" : above) + below;
}

std::string formula_unit_text(Dimension dimension) {
  std::string text = unit_text(dimension);
  if (text.starts_with("1/")) {
    // In a formula "2 /s" would divide by a variable, so the first power is written as negative.
    text.erase(0, 2);
    const std::size_t end = text.find_first_not_of("kgms");
    if (end == std::string::npos || text[end] != '^') {
      text.insert(std::min(end, text.size()), "^-1");
    } else {
      text.insert(text.find_first_not_of("^(", end), "-");
    }
  }
  std::ranges::replace(text, ' ', '*');
  return text;
}

std::string describe(Dimension dimension) {
  if (dimension == kNone) return "a pure number";
  const Familiar* familiar = find_familiar(dimension);
  return familiar ? fmt::format("{} ({})", familiar->noun, unit_text(dimension))
                  : "a quantity in " + unit_text(dimension);
}

std::string si_text(double value, Dimension dimension) {
  return fmt::format("{:.4g}{}{}", value, dimension == dim::kNone ? "" : " ", unit_text(dimension));
}

}  // namespace trundle
