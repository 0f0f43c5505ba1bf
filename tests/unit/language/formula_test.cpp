#include <cmath>
#include <numbers>

#include "language/code.hpp"
#include "support.hpp"

namespace trundle::lang {
namespace {

using namespace dim;
using std::numbers::pi;

const std::vector<Input> kBall{
    {"velocity", Type::vector(kSpeed)}, {"mass", Type::scalar(kMass)}, {"t", Type::scalar(kTime)}};

std::string force_error(const std::string& text) {
  return error_of([&] { compile(text, kBall, Type::vector(kForce)); });
}

TEST(Formula, FollowsTheUsualPrecedence) {
  const std::pair<const char*, double> cases[] = {
      {"1 + 2 * 3", 7},
      {"8 / 4 / 2", 1},
      {"8 - 4 - 2", 2},
      {"-2^2", -4},
      {"2^3^2", 512},
      {"2^-1", 0.5},
      {"+.5e1 - -1.", 6},
      {"1 < 2 && !(2 <= 1) ? 3 : 4", 3},
      {"1 > 2 ? 1 : 2 >= 3 ? 2 : 3", 3},
      {"1 == 1 || 1 != 1 && 1 != 1 ? 1 : 0", 1},
      {"1 /* a */ + 1 // b", 2},
      {"(2 * vec(1, 2, 3) / 4).z", 1.5},
  };
  for (const auto& [text, value] : cases) EXPECT_EQ(value_at(compile(text)), value) << text;
}

TEST(Formula, FunctionsAreThoseOfMathematics) {
  const double x = 0.3;
  const double y = -0.7;
  const std::pair<const char*, double> cases[] = {
      {"sin(x)", std::sin(x)},
      {"cos(x)", std::cos(x)},
      {"tan(x)", std::tan(x)},
      {"asin(x)", std::asin(x)},
      {"acos(x)", std::acos(x)},
      {"atan(x)", std::atan(x)},
      {"atan2(y, x)", std::atan2(y, x)},
      {"sinh(x)", std::sinh(x)},
      {"cosh(x)", std::cosh(x)},
      {"tanh(x)", std::tanh(x)},
      {"exp(x)", std::exp(x)},
      {"log(x)", std::log(x)},
      {"log10(x)", std::log10(x)},
      {"cbrt(y)", std::cbrt(y)},
      {"sqrt(x)", std::sqrt(x)},
      {"pow(x, y)", std::pow(x, y)},
      {"x^-3.5", std::pow(x, -3.5)},
      {"y^5", std::pow(y, 5)},
      {"x^0", 1},
      {"hypot(x, y)", std::hypot(x, y)},
      {"abs(y)", 0.7},
      {"sign(y)", -1},
      {"floor(y)", -1},
      {"ceil(x)", 1},
      {"min(x, y)", y},
      {"max(x, y)", x},
      {"clamp(y, -0.5, 1)", -0.5},
      {"length(vec(2, 3, 6))", 7},
      {"normalize(vec(0, 3, 4)).z", 0.8},
      {"normalize(0 * vec(x, y, 0)).x", 0},
      {"pi", pi},
      {"dot(cross(vec(1, 2, 3), vec(4, 5, 6)), vec(1, 10, 100))", -243},
  };
  for (const auto& [text, value] : cases) EXPECT_DOUBLE_EQ(value_at(compile_xy(text), {x, y}), value) << text;
}

TEST(Formula, ANumberAndItsUnitAreOneValue) {
  const std::pair<const char*, double> cases[] = {
      {"velocity.y / 2 m/s", 2},  {"2 m^2 / 1 m / 50 cm", 4},
      {"3 Pa*s / 1 kg/m/s", 3},   {"9.81 m/s2 / 1 J/(kg*m)", 9.81},
      {"sin(90 deg) + 50%", 1.5}, {"2 s/t / 1 s*kg^-1", 0.002},
      {"1 s / t", 0.125},         {"2 kg/mass", 1},
      {"1 s/min(t, 2 s)", 0.5},   {"4 s^(1/2) / sqrt(2 * t)", 1},
      {"t^(1/3) / cbrt(1 s)", 2}, {"1 m/s² / 1 mm/s2", 1000},
  };
  for (const auto& [text, value] : cases) {
    EXPECT_DOUBLE_EQ(value_at(compile(text, kBall), {3, 4, 0, 2, 8}), value) << text;
  }
}

TEST(Formula, ABareZeroFitsAnyDimension) {
  const std::vector<double> at{3, 4, 0, 2, 8};
  const auto force = [&](const char* text) {
    return outputs_at(compile(text, kBall, Type::vector(kForce)), at);
  };
  EXPECT_EQ(force("0"), (std::vector<double>{0, 0, 0}));
  EXPECT_EQ(force("t > 0 ? vec(0, -0.0, 2 N) : vec(0, 0, 0)"), (std::vector<double>{0, 0, 2}));
  EXPECT_EQ(force("t < 0 ? 0 : mass * velocity / t"), (std::vector<double>{0.75, 1, 0}));
  EXPECT_TRUE(mentions(force_error("vec(0 m, 0, 1 N)"), "a length (m)"));
}

TEST(Formula, NamesConstants) {
  Library library;
  library.define("charge", Constant::scalar(2, kMass / kTime));
  library.define("field", Constant::vector({0, 0, 1}, kNone));
  library.define("n", Constant::scalar(2, kNone));
  const Formula lorentz = compile("charge * cross(velocity, field) * (t / field.z)^n / 1 s2", kBall,
                                  Type::vector(kForce), library);
  EXPECT_EQ(outputs_at(lorentz, {3, 4, 0, 2, 1}), (std::vector<double>{8, -6, 0}));
  EXPECT_TRUE(lorentz.uses(0));
  EXPECT_FALSE(lorentz.uses(3));

  library.define("mass", Constant::scalar(1, kMass));
  EXPECT_TRUE(mentions(error_of([&] { compile("mass", kBall, Type::scalar(kMass), library); }), "rename"));
  EXPECT_TRUE(mentions(error_of([&] { library.define("n", {}); }), "already"));
  EXPECT_TRUE(mentions(error_of([&] { library.define("a-b", {}); }), "cannot name"));
}

TEST(Formula, FoldsSharesAndDropsOperations) {
  EXPECT_EQ(compile_xy("(2 * pi + sin(1)) * x").code().nodes.size(), 3U);
  EXPECT_EQ(compile_xy("exp(x * y) + exp(y * x)").code().nodes.size(), 5U);
  EXPECT_FALSE(compile_xy("1 < 2 ? vec(x, y, y).x : y").uses(1));
  EXPECT_EQ(Formula::join({compile_xy("sin(x)"), compile_xy("sin(x) * y")}).code().nodes.size(), 4U);
}

TEST(FormulaError, ShowsPlaceDimensionsAndMend) {
  EXPECT_EQ(
      force_error("1 N * vec(1, 0, 0) - mass * velocity"),
      "scene.toml:7: force: to match '1 N * vec(1, 0, 0)' in '-', this must be a vector holding a force (N), "
      "but it is a vector holding a quantity in kg m/s; divide it by a time (s), such as '1 s'\n"
      "  1 N * vec(1, 0, 0) - mass * velocity\n"
      "                       ^~~~~~~~~~~~~~~");
}

TEST(FormulaError, NamesTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"-mass * velocity", "kg m/s"},
      {"1 N * sin(t) * vec(1, 0, 0)", "argument of sin"},
      {"1 kg/s * velocty", "did you mean 'velocity'"},
      {"lenght(velocity)", "did you mean 'length'"},
      {"stokes(velocity)", "'trundle.drag.stokes'"},
      {"1 N", "direction"},
      {"5 + t", "'5 s'"},
      {"velocity * velocity", "dot(a, b)"},
      {"velocity^2", "length(...)"},
      {"mass.x", "only a vector"},
      {"t^(t / 1 s)", "not a constant"},
      {"t^0.123", "simple fraction"},
      {"t^900 * t^900", "beyond"},
      {"0 < t < 1 s", "'&&'"},
      {"t ? 1 : 0", "compare"},
      {"1 Pa s", "no spaces"},
      {"2 velocity", "'*'"},
      {"2 m*t", "'t' is a unit"},
      {"2 * kg", "'1 kg'"},
      {"min(t)", "takes 2"},
      {"sin", "is a function"},
      {"t ** 2", "'^'"},
      {"velocity[0]", ".x"},
      {"(1", "')'"},
      {"", "the text ends"},
      {"1e999", "too large"},
      {"1 /* a", "never closed"},
      {"2 − 1", "ASCII"},
  };
  for (const auto& [text, cause] : cases) EXPECT_TRUE(mentions(force_error(text), cause)) << text;
}

TEST(FormulaError, HugeInputGivesAShortMessage) {
  const std::pair<std::string, const char*> cases[] = {
      {repeated("(", 100000) + "1" + repeated(")", 100000), "nested"},
      {repeated("-", 100000) + "1", "nested"},
      {repeated("1 < 2 ? 1 : ", 10000) + "1", "nested"},
      {repeated("t + ", 100000) + "t", "follow from one another"},
      {repeated(" ", 2000000), "longer"},
      {repeated("a", 100000), "unknown name"},
  };
  for (const auto& [text, cause] : cases) {
    const std::string message = force_error(text);
    EXPECT_TRUE(mentions(message, cause));
    EXPECT_TRUE(mentions(message, "scene.toml:7: force:"));
    EXPECT_LT(message.size(), 500U);
  }
}

}  // namespace
}  // namespace trundle::lang
