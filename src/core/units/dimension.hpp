#pragma once

#include <optional>
#include <string>

namespace trundle {

/// The powers of metre, kilogram and second in a quantity. Angles are pure numbers.
struct Dimension {
  /// Exponents are whole multiples of 1/kOne, so that roots and Hertz's N/m^1.5 are exact.
  static constexpr int kOne = 5040;
  /// No power may exceed this, so that a product of two dimensions cannot overflow.
  static constexpr int kLargestPower = 1000;
  int metre = 0, kilogram = 0, second = 0;

  bool operator==(const Dimension&) const = default;
  friend constexpr Dimension operator*(Dimension a, Dimension b) {
    return {a.metre + b.metre, a.kilogram + b.kilogram, a.second + b.second};
  }
  friend constexpr Dimension operator/(Dimension a, Dimension b) {
    return {a.metre - b.metre, a.kilogram - b.kilogram, a.second - b.second};
  }
};

/// Nothing if a power would exceed kLargestPower or fall between multiples of 1/kOne.
std::optional<Dimension> raised(Dimension dimension, double exponent);

/// Whether every power is within kLargestPower.
bool in_range(Dimension dimension);

/// In SI, as messages write it: "m/s", "N", "kg m/s". Empty for a pure number.
std::string unit_text(Dimension dimension);

/// The same without spaces, as it follows a number in a formula: "kg*m/s".
std::string formula_unit_text(Dimension dimension);

/// For a message: "a length (m)", "a pure number", "a quantity in kg m/s".
std::string describe(Dimension dimension);

namespace dim {
inline constexpr Dimension kNone{};
inline constexpr Dimension kLength{.metre = Dimension::kOne};
inline constexpr Dimension kMass{.kilogram = Dimension::kOne};
inline constexpr Dimension kTime{.second = Dimension::kOne};
inline constexpr Dimension kRate = kNone / kTime;
inline constexpr Dimension kSpeed = kLength / kTime;
inline constexpr Dimension kAcceleration = kSpeed / kTime;
inline constexpr Dimension kForce = kMass * kAcceleration;
inline constexpr Dimension kTorque = kForce * kLength;
inline constexpr Dimension kStiffness = kForce / kLength;
inline constexpr Dimension kPressure = kStiffness / kLength;
inline constexpr Dimension kDensity = kMass / (kLength * kLength * kLength);
inline constexpr Dimension kViscosity = kPressure * kTime;
inline constexpr Dimension kPower = kForce * kSpeed;
inline constexpr Dimension kInertia = kMass * kLength * kLength;
}  // namespace dim

/// A quantity as messages write it: "0.25 m".
std::string si_text(double value, Dimension dimension);

}  // namespace trundle
