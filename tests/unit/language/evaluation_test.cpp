#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "support.hpp"

namespace trundle::lang {
namespace {

// Every operation and its slope, then outputs that are an input, a constant, a repeat, and a function of y
// alone.
Formula everything() {
  std::vector<Formula> parts;
  for (const char* text : kEveryOperation) {
    parts.push_back(compile_xy(text));
    parts.push_back(parts.back().derivative(0));
  }
  for (const char* text : {"x", "-0.1", "-1 / 0", "0 / 0", "abs(x)", "abs(x)", "-x", "exp(y) * y"})
    parts.push_back(compile_xy(text));
  return Formula::join(parts);
}

std::vector<double> awkward_values(std::size_t count, unsigned seed) {
  const std::vector<double> special{0.0, -0.0, 0.5, 1, 1e-310, -1e300, INFINITY, NAN};
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> ordinary(-0.2, 1.2);
  std::vector<double> values(count);
  for (double& value : values)
    value = random() % 4 == 0 ? special[random() % special.size()] : ordinary(random);
  return values;
}

bool same_bits(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) ||
         std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

void expect_columns_match_points(const Formula& formula, std::size_t count, bool y_is_uniform,
                                 Scratch<double>& scratch) {
  const std::vector<double> x = awkward_values(count, 3);
  const std::vector<double> y = y_is_uniform ? std::vector{0.4} : awkward_values(count, 4);
  std::vector<std::vector<double>> results(formula.output_count(), std::vector<double>(count));
  std::vector<double*> outputs;
  outputs.reserve(results.size());
  for (auto& column : results) outputs.push_back(column.data());
  formula.evaluate(std::vector<Column<double>>{{x.data()}, {y.data(), y_is_uniform}}, outputs, count,
                   scratch);

  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<double> expected = outputs_at(formula, {x[i], y[y_is_uniform ? 0 : i]});
    for (std::size_t slot = 0; slot < expected.size(); ++slot) {
      ASSERT_TRUE(same_bits(results[slot][i], expected[slot])) << "output " << slot << " at x = " << x[i];
    }
  }
}

TEST(Evaluation, ColumnsGiveTheBitsOfSinglePointsOnEveryInstructionSet) {
  const Formula formula = everything();
  Scratch<double> scratch;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const std::size_t count : {0U, 1U, 7U, 128U, 1003U}) {
      expect_columns_match_points(formula, count, false, scratch);
      expect_columns_match_points(formula, count, true, scratch);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Evaluation, HoldsThousandsOfValuesAtOnce) {
  std::vector<Formula> parts;
  parts.reserve(40);
  for (int part = 0; part < 40; ++part) {
    std::string text = "y";
    for (int term = 1; term <= 50; ++term) text += " + x * " + std::to_string(50 * part + term);
    parts.push_back(compile_xy(text));
  }
  const Formula formula = Formula::join(parts);
  EXPECT_EQ(outputs_at(formula, {2, 1}).back(), 1 + 50 * (1951 + 2000));
  Scratch<double> scratch;
  expect_columns_match_points(formula, 131, false, scratch);
}

TEST(Evaluation, RefusesTheWrongNumberOfSlots) {
  EXPECT_THROW(outputs_at(compile_xy("x"), {1}), std::invalid_argument);
}

TEST(Cuda, CompiledForTheHostGivesTheSameBits) {
  const Formula formula = everything();
  std::string folder = testing::TempDir() + "trundle_cuda_XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  std::ofstream(folder + "/main.cpp")
      << "#include <math.h>\n#include <stdio.h>\n#define __device__\n"
      << formula.cuda("law") << "int main() { double in[] = {0.3, 0.7}, out[" << formula.output_count()
      << "]; law(in, out); for (double v : out) printf(\"%a\\n\", v); }\n";
  const std::string command =
      "cd '" + folder + "' && ${CXX:-c++} -std=c++17 -ffp-contract=off main.cpp && ./a.out > out";
  ASSERT_EQ(std::system(command.c_str()), 0);

  std::ifstream printed(folder + "/out");
  for (const double expected : outputs_at(formula, {0.3, 0.7})) {
    std::string word;
    ASSERT_TRUE(printed >> word);
    EXPECT_TRUE(same_bits(std::strtod(word.c_str(), nullptr), expected)) << word;
  }
  std::filesystem::remove_all(folder);
  EXPECT_THROW(formula.cuda("a(); b"), InputError);
}

}  // namespace
}  // namespace trundle::lang
