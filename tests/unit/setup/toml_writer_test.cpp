#include "io/document/toml_writer.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "io/document/toml_reader.hpp"

namespace trundle {
namespace {

Node read_back(const std::vector<std::string>& path, Node value) {
  Document document;
  assign(document.root, path, std::move(value));
  const Node root = parse_toml(toml_text(document), "printed");
  const Node* found = find(root, path);
  return found == nullptr ? Node{} : *found;
}

TEST(TomlWriter, NumbersReadBackToTheSameBits) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> numbers{0.0,
                              -0.0,
                              0.1,
                              1e15,
                              1e16,
                              9007199254740994.0,
                              1e19,
                              Limits::max(),
                              Limits::min(),
                              Limits::denorm_min(),
                              -Limits::infinity()};
  std::mt19937_64 random(1);
  while (numbers.size() < 2000) {
    if (const auto number = std::bit_cast<double>(random()); !std::isnan(number)) numbers.push_back(number);
  }
  for (const double number : numbers) {
    const double read = std::get<double>(read_back({"world", "x"}, {number}).value);
    ASSERT_EQ(std::bit_cast<std::uint64_t>(read), std::bit_cast<std::uint64_t>(number)) << number;
  }
}

TEST(TomlWriter, AnyTextSurvivesAsKeyAndAsValue) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = trial % 2 == 0 ? "é" : "";
    for (auto letters = random() % 12; letters > 0; --letters) text += static_cast<char>(random() % 128);
    ASSERT_EQ(std::get<std::string>(read_back({"ball", text, text}, {text}).value), text);
  }
}

TEST(TomlWriter, KeepsTheOrderAndPutsEachNamedTableUnderItsOwnHeader) {
  const std::string text =
      "[world]\nperiodic = { y = [0, 1], x = [0, 2] }\nduration = \"2 s\"\n\n"
      "[material.z]\n\n[material.\"a b\"]\nyoung = 1e+20\n\n[contact.z.z]\nfriction = 0.5\n";
  EXPECT_EQ(toml_text({parse_toml(text, "scene")}), text);
}

}  // namespace
}  // namespace trundle
