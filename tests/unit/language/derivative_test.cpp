#include <cmath>
#include <random>

#include "support.hpp"

namespace trundle::lang {
namespace {

void expect_slope_matches_differences(const Formula& formula, std::size_t slot, const char* text) {
  constexpr double kStep = 1e-6;
  const Formula slope = formula.derivative(slot);
  std::mt19937 random(2);
  std::uniform_real_distribution<double> coordinate(0.1, 0.9);
  for (int trial = 0; trial < 50; ++trial) {
    const std::vector<double> point{coordinate(random), coordinate(random)};
    std::vector<double> ahead = point;
    std::vector<double> behind = point;
    ahead[slot] += kStep;
    behind[slot] -= kStep;
    const double expected = (value_at(formula, ahead) - value_at(formula, behind)) / (2 * kStep);
    EXPECT_NEAR(value_at(slope, point), expected, 1e-6 * (1 + std::abs(expected))) << text;
  }
}

TEST(Derivative, FirstAndSecondMatchFiniteDifferences) {
  for (const char* text : kEveryOperation) {
    const Formula formula = compile_xy(text);
    for (const std::size_t slot : {0U, 1U}) {
      expect_slope_matches_differences(formula, slot, text);
      expect_slope_matches_differences(formula.derivative(0), slot, text);
    }
  }
}

TEST(Derivative, GivesATerrainItsSlopesAndCurvatures) {
  const Type length = Type::scalar(dim::kLength);
  const Formula height = compile("(x^2 + y^2) / 4.0 m + 2.0 m * sin(((0.2) * x - (0.0) * y) / 1 m + (0.0))",
                                 {{"x", length}, {"y", length}}, length);
  const Formula along_x = height.derivative(0);
  const Formula along_y = height.derivative(1);
  const Formula all = Formula::join(
      {height, along_x, along_y, along_x.derivative(0), along_x.derivative(1), along_y.derivative(1)});
  const std::vector<double> expected{
      8.5 + 2 * std::sin(1.0), 2.5 + 0.4 * std::cos(1.0), 1.5, 0.5 - 0.08 * std::sin(1.0), 0, 0.5};
  const std::vector<double> found = outputs_at(all, {5, 3});
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_DOUBLE_EQ(found[i], expected[i]) << i;
}

TEST(Derivative, IsFiniteWhereTheLimitIs) {
  for (const char* text : {"length(vec(x, y, 0)) * x", "max(x, 0)^1.5", "abs(x)^0.687 * x", "x^2 + log(y)",
                           "x > 0 ? log(x) : 1"}) {
    EXPECT_EQ(value_at(compile_xy(text).derivative(0), {0, 0}), 0) << text;
  }
  EXPECT_EQ(value_at(compile_xy("sqrt(4 - x^2 - y^2)").derivative(0).derivative(0), {0, 0}), -0.5);
}

}  // namespace
}  // namespace trundle::lang
