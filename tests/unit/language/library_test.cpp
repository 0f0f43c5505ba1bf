#include <random>

#include "language/law_files.hpp"
#include "support.hpp"

namespace trundle::lang {
namespace {

constexpr const char* kSteps = R"(namespace test.steps;
let top = 3 m;
bool between(float<m> x, float<m> low, float<m> high) { return x >= low && x < high; }
float stair(float<m> x) {
  if (x < 0) return 0;
  if (between(x, 0, top)) {
    let middle = top / 2;
    if (x < middle) { return 1; } else if (x < 2 m) return 2;
  } else {
    float middle = 4;
    return middle;
  }
  return 3;
}
)";

std::string load_error(const std::string& text) {
  return error_of([&] { Library().load_text(text, "my.trait"); });
}

// f0, f1, ... each calling the one before `calls` times.
std::string chain_of_laws(int length, int calls) {
  std::string text = "float f0(float x) { return x; }\n";
  for (int i = 1; i < length; ++i) {
    text += "float f" + std::to_string(i) + "(float x) { return " +
            repeated("f" + std::to_string(i - 1) + "(x) + ", calls) + "1; }\n";
  }
  return text;
}

TEST(Library, TheFirstReturnReachedGivesTheResult) {
  Library library;
  library.load_text(kSteps, "steps.trait");
  const Formula stair =
      compile("test.steps.stair(x)", {{"x", Type::scalar(dim::kLength)}}, Type::scalar(), library);
  for (const auto& [x, step] : {std::pair{-1.0, 0}, {1.0, 1}, {1.7, 2}, {2.5, 3}, {9.0, 4}}) {
    EXPECT_EQ(value_at(stair, {x}), step);
  }
}

TEST(Library, ReadsAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(load_error("\xEF\xBB\xBF// a\r\nfloat f() {\r\n\treturn 1 m;\r\n}\r\n"),
            load_error("// a\nfloat f() {\n return 1 m;\n}\n"));
  EXPECT_TRUE(mentions(load_error("// a\nfloat f() {\n return 1 m;\n}\n"), "my.trait:3: the result of 'f'"));
}

TEST(Library, FindsFilesOnDiskAndAmongTheShipped) {
  const std::string path = TRUNDLE_SOURCE_DIR "/laws/drag.trait";
  EXPECT_EQ(law_source(path), law_source("drag.trait"));
  EXPECT_NO_THROW(Library().load_file(path));
  EXPECT_TRUE(mentions(error_of([] { Library().load_file("absent.trait", {"a.toml", 2}); }),
                       "a.toml:2: cannot read the law file 'absent.trait'"));
  EXPECT_TRUE(mentions(error_of([] { law_source(TRUNDLE_SOURCE_DIR); }), "a folder"));
}

TEST(Library, AFailedLoadLeavesNothingBehind) {
  Library library;
  EXPECT_THROW(library.load_text("float a() { return 1; } float b() { return c; }", "my.trait"), InputError);
  EXPECT_EQ(library.find_law("a"), nullptr);
}

TEST(Library, ALawCannotSeeTheConstantsOfAScene) {
  Library library;
  library.define("k", Constant::scalar(1, dim::kNone));
  EXPECT_TRUE(mentions(error_of([&] { library.load_text("float f() { return k; }", "my.trait"); }),
                       "unknown name 'k'"));
}

TEST(Library, ErrorsNameTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"float f(float x) { return f(x); }", "never itself"},
      {"float f() { return g(); } float g() { return 1; }", "above it"},
      {"float f(float x) { if (x > 0) return 1; }", "without a return"},
      {"float f() { return 1; return 2; }", "never be reached"},
      {"float f(float x) { x = 1; return x; }", "assignment to 'x'"},
      {"float f(float x) { let x = 1; return x; }", "already defined"},
      {"float f() { { let a = 1; } return a; }", "unknown name 'a'"},
      {"float f() { while (1 < 2) {} }", "cannot loop"},
      {"float f(int n) { return 1; }", "'int'"},
      {"float f(float<mm> x) { return 1; }", "write <m>"},
      {"float f(float<m/sec> x) { return 1; }", "unknown unit 'sec'"},
      {"float f(float<m> x) { return 1; } let a = f(1 s);", "argument 'x' of 'f' must be a length (m)"},
      {"let a = 1;\nlet a = 2;", "already defined at my.trait:1"},
      {"float sin(float x) { return x; }", "already taken"},
      {"import other;", "'import'"},
      {"void main() {}", "lattice program"},
      {chain_of_laws(40, 2), "more than 100000 operations"},
      {chain_of_laws(1000, 1), "operations deep"},
      {"float f() " + repeated("{", 100000), "nested"},
  };
  for (const auto& [text, cause] : cases) EXPECT_TRUE(mentions(load_error(text), cause));
}

TEST(Library, DamagedTextIsLoadedOrRefusedAsInput) {
  const std::string original =
      std::string(kSteps) + "float3<N> f(float3<N> v) { return 2 J/(N*m)^2 * 1 J * -v * v.x^0 / 1; }";
  const Library shipped;
  std::mt19937 random(5);
  int refused = 0;
  constexpr int kTrials = 4000;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string text = original;
    const std::string other = trial % 8 == 0 ? std::string(1, static_cast<char>(random()))
                                             : original.substr(random() % original.size(), random() % 6);
    text.replace(random() % text.size(), trial % 16 == 1 ? text.size() : random() % 4, other);
    const std::string message = error_of([&] {
      Library library = shipped;
      library.load_text(text, "my.trait");
      compile("test.steps.stair(1 m) * test.steps.f(0)", {}, Type::vector(dim::kForce), library);
    });
    refused += message == "no error" ? 0 : 1;
  }
  EXPECT_GT(refused, kTrials / 2);
  EXPECT_LT(refused, kTrials);
}

}  // namespace
}  // namespace trundle::lang
