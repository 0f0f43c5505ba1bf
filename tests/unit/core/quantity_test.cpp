#include "core/units/quantity.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "trundle/errors.hpp"

namespace trundle {
namespace {

using namespace dim;
using std::numbers::pi;

struct Case {
  const char* text;
  double value;
  Dimension dimension;
};

TEST(Quantity, DecimalUnitsGiveTheNearestDouble) {
  const Case cases[] = {
      {"50 mm", 0.05, kLength},
      {"28.575 mm", 0.028575, kLength},
      {"5mm", 0.005, kLength},
      {"3 \u00b5m", 3e-6, kLength},
      {"3 \u03bcm", 3e-6, kLength},
      {"+3 um", 3e-6, kLength},
      {"1000 g", 1, kMass},
      {"2.5 t", 2500, kMass},
      {"7.2 km/h", 2, kSpeed},
      {"6 ft/s", 1.8288, kSpeed},
      {"9.81 m/s2", 9.81, kAcceleration},
      {"-9.81 m/s²", -9.81, kAcceleration},
      {"1 m·s⁻²", 1, kAcceleration},
      {"1 Pa s", 1, kViscosity},
      {"1 Pa*s", 1, kViscosity},
      {"1.5 cP", 0.0015, kViscosity},
      {"2.7 g/cm^3", 2700, kDensity},
      {"1 kg/L", 1000, kDensity},
      {"1.2 bar", 1.2e5, kPressure},
      {"2 /s", 2, kRate},
      {"2 1/s", 2, kRate},
      {"2 s^-1", 2, kRate},
      {"1.5 min", 90, kTime},
      {"4 J/(kg m)", 4, kAcceleration},
      {"12 %", 0.12, kNone},
      {" 0.3 ", 0.3, kNone},
      {"1 m^3/kg/s^2", 1, kRate * kRate / kDensity},
      {"1e5 N/m^1.5", 1e5, kForce / *raised(kLength, 1.5)},
  };
  for (const Case& expected : cases) {
    EXPECT_EQ(parse_quantity(expected.text).value, expected.value) << expected.text;
    EXPECT_EQ(parse_quantity(expected.text).dimension, expected.dimension) << expected.text;
  }
}

TEST(Quantity, OtherUnitsFollowTheirDefinitions) {
  const double pound_force = 0.45359237 * 9.80665;
  EXPECT_DOUBLE_EQ(parse_unit("lbf").value, pound_force);
  EXPECT_DOUBLE_EQ(parse_unit("psi").value, pound_force / (0.0254 * 0.0254));
  EXPECT_DOUBLE_EQ(parse_unit("mph").value, parse_quantity("5280 ft/h").value);
  EXPECT_DOUBLE_EQ(parse_quantity("16 oz").value, parse_unit("lb").value);
  EXPECT_DOUBLE_EQ(parse_quantity("30 rpm").value, pi);
  EXPECT_DOUBLE_EQ(parse_quantity("90°").value, pi / 2);
  EXPECT_DOUBLE_EQ(parse_unit("N/mm^1.5").value, std::pow(1e3, 1.5));
}

TEST(Quantity, RemembersAnglesAndCycles) {
  EXPECT_EQ(parse_unit("rev/min").angle_power, 1);
  EXPECT_EQ(parse_unit("N m/deg").angle_power, -1);
  EXPECT_EQ(parse_unit("kHz").angle_power, 0);
  EXPECT_TRUE(parse_unit("kHz").counts_cycles);
  EXPECT_FALSE(parse_unit("1/s").counts_cycles);
}

TEST(Quantity, ErrorsNameTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 kg/m s", "ambiguous"},
      {"1 kg/m*s", "ambiguous"},
      {"1,5 m", "decimal point"},
      {"5 Gpa", "'GPa'"},
      {"3 meters", "'m'"},
      {"2 Nm", "'N*m'"},
      {"mm", "number"},
      {"nan m", "number"},
      {"", "number"},
      {"1e999 m", "too large"},
      {"1e308 km", "too large"},
      {"1 m^99999999999", "too large"},
      {"1 m^900 m^900", "too large"},
      {"1 m^0.123", "fraction"},
      {"1 m s-1", "s^-1"},
      {"1 (m", "')'"},
      {"1 m/", "missing"},
      {"1 2 m", "unexpected"},
      {"1 m^(1/0)", "too large"},
  };
  for (const auto& [text, cause] : cases) {
    try {
      parse_quantity(text);
      ADD_FAILURE() << text;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
}

TEST(Dimension, IsDescribedInSi) {
  EXPECT_EQ(describe(kNone), "a pure number");
  EXPECT_EQ(describe(kLength), "a length (m)");
  EXPECT_EQ(describe(kMass * kSpeed), "a quantity in kg m/s");
  EXPECT_EQ(unit_text(kRate), "1/s");
  EXPECT_EQ(formula_unit_text(kMass * kSpeed), "kg*m/s");
}

TEST(Dimension, TextReadsBack) {
  std::mt19937 random(1);
  const auto power = [&] { return (static_cast<int>(random() % 49) - 24) * Dimension::kOne / 12; };
  for (int trial = 0; trial < 2000; ++trial) {
    const Dimension dimension{power(), power(), power()};
    EXPECT_EQ(parse_quantity("1 " + unit_text(dimension)).dimension, dimension);
    EXPECT_EQ(parse_quantity("1 " + formula_unit_text(dimension)).dimension, dimension);
  }
}

}  // namespace
}  // namespace trundle
