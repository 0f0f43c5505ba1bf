#include <fstream>
#include <sstream>

#include "core/units/quantity.hpp"
#include "language/builtins.hpp"
#include "language/program.hpp"
#include "support.hpp"

namespace trundle::lang {
namespace {

std::string page(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(TRUNDLE_SOURCE_DIR "/docs/" + name).rdbuf();
  return text.str();
}

// Fails the test if there are none.
std::vector<std::string> stretches(const std::string& text, const std::string& open,
                                   const std::string& close) {
  std::vector<std::string> found;
  for (std::size_t start = text.find(open); start != std::string::npos;) {
    start += open.size();
    const std::size_t end = std::min(text.find(close, start), text.size());
    found.push_back(text.substr(start, end - start));
    start = text.find(open, end + close.size());
  }
  EXPECT_FALSE(found.empty()) << open;
  return found;
}

std::vector<std::string> blocks(const std::string& label) {
  return stretches(page("language.md"), "```" + label + "\n", "\n```");
}

Formula compile_force(const std::string& text, const Library& library) {
  const std::vector<Input> inputs{{"position", Type::vector(dim::kLength)},
                                  {"velocity", Type::vector(dim::kSpeed)},
                                  {"mass", Type::scalar(dim::kMass)},
                                  {"radius", Type::scalar(dim::kLength)},
                                  {"t", Type::scalar(dim::kTime)}};
  return compile_formula(text, {"scene.toml", 12}, "force", inputs, Type::vector(dim::kForce), library);
}

TEST(Manual, LawsAndFormulasCompile) {
  Library library;
  for (const std::string& block : blocks("trait")) library.load_text(block, "language.md");
  for (const std::string& block : blocks("formula")) {
    std::istringstream lines(block);
    for (std::string line; std::getline(lines, line);)
      EXPECT_EQ(compile_force(line, library).output_count(), 3U);
  }
}

TEST(Manual, ShowsTheRealMessage) {
  EXPECT_EQ(error_of([] { compile_force("-mass * velocity", {}); }), blocks("error").at(0));
}

TEST(Manual, TheProgramRuns) {
  Program program({}, blocks("trait program").at(0), {{"yard.marbles", {1}}});
  program.store("yard.clock", "step", std::vector{0.5});
  program.store("yard.marbles", "roughness", std::vector{0.0});
  program.store("yard.marbles", "speed", std::vector{3.0});
  EXPECT_EQ(program.steps("yard.main", 2, {{"yard.marbles", "distance"}}).at(0).values,
            (std::vector{1.5, 3.0}));
}

TEST(Manual, ListsEveryFunctionAndShippedLaw) {
  const std::string text = page("language.md");
  for (const Builtin& builtin : builtins())
    EXPECT_NE(text.find("`" + std::string(builtin.name)), std::string::npos) << builtin.name;
  const Library library;
  for (const auto& [name, law] : library.laws()) EXPECT_NE(text.find("`" + name), std::string::npos) << name;
}

TEST(Manual, EveryQuotedQuantityReads) {
  for (const std::string& quantity : stretches(page("units.md"), "`\"", "\"`"))
    EXPECT_NO_THROW(parse_quantity(quantity)) << quantity;
}

}  // namespace
}  // namespace trundle::lang
