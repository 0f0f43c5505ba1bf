#include "language/program.hpp"

#include <cmath>
#include <random>

#include "support.hpp"

namespace trundle::lang {
namespace {

using Numbers = std::vector<double>;
using Extents = std::vector<std::size_t>;

constexpr const char* kGreen = R"(namespace golf;
trundle.version version = { { number = 1 } };

struct putt { float<m/s> speed; float<m> run; host float grass; };
lattice<putt, 1> putts(spacing = 50 cm, boundary = wall);
host struct { float<s> tick; } clock;

void main() {
  putts.speed = trundle.rolling.coast(putts.speed, putts.grass, 8 m/s2, clock.tick);
  golf.putts.run += putts.speed * clock.tick;
}
)";

Program green(std::size_t sites) { return {{"rolling.trait"}, kGreen, {{"golf.putts", {sites}}}}; }

Program cells(const std::string& fields, const std::string& rest, std::size_t sites = 2) {
  return {{}, "struct cell { " + fields + " }; lattice<cell, 1> c(); " + rest, {{"c", {sites}}}};
}

TEST(Program, PuttsStopWhereTheClosedFormSays) {
  Program program = green(2);
  program.store("golf.clock", "tick", Numbers{0.125});
  program.store("golf.putts", "speed", Numbers{4});
  program.store("golf.putts", "grass", Numbers{0.25, 0.5});
  const std::vector<Array> records = program.steps("golf.main", 20, {{"golf.putts", "speed"}});
  ASSERT_EQ(records.at(0).shape, (Extents{20, 2}));
  for (int step = 0; step < 20; ++step) {
    EXPECT_EQ(records[0].values[2 * step], std::max(4 - 0.25 * (step + 1), 0.0));
    EXPECT_EQ(records[0].values[2 * step + 1], std::max(4 - 0.5 * (step + 1), 0.0));
  }
  // v^2 / (2 a), less v h / 2 because each step moves at its final speed.
  EXPECT_EQ(program.load("golf.putts", "run").values, (Numbers{4 - 0.25, 2 - 0.25}));
}

TEST(Program, RoundsEveryOperationToBinary32) {
  constexpr std::size_t kSites = 301;
  Program program =
      cells("float a;", "void main() { c.a = c.a * c.a + (0.1 * 0.7 - 0.3) / sqrt(1 + abs(c.a)); }", kSites);
  std::mt19937 random(6);
  Numbers expected(kSites);
  for (double& value : expected) value = std::uniform_real_distribution<double>(-1, 1)(random);
  program.store("c", "a", expected);
  program.steps("main", 3, {});
  for (double& value : expected) {
    auto a = static_cast<float>(value);
    for (int step = 0; step < 3; ++step) a = a * a + (0.1F * 0.7F - 0.3F) / std::sqrt(1 + std::abs(a));
    value = a;
  }
  EXPECT_EQ(program.load("c", "a").values, expected);
}

TEST(Program, StatementsRunInOrderAndOnlyWhereTheirConditionHolds) {
  Program program = cells("float3 v; float n;", R"(void main() {
    let old = c.v;
    if (c.v.x > 1) { c.v = vec(old.y, old.x, c.n); } else c.n -= 1;
    c.n += c.v.x;
  })");
  program.store("c", "v", Numbers{1, 2, 3, 4, 5, 6});
  const std::vector<Array> records = program.steps("main", 1, {{"c", "v"}, {"c", "n"}});
  EXPECT_EQ(records.at(0).shape, (Extents{1, 2, 3}));
  EXPECT_EQ(records.at(0).values, (Numbers{1, 2, 3, 5, 4, 0}));
  EXPECT_EQ(records.at(1).values, (Numbers{0, 5}));
}

TEST(Program, RefusesWhatIsNotCoveredByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"lattice<cell, 2> d();", "one dimension"},
      {"lattice<cell, 1> d(boundary = periodic);", "'periodic'"},
      {"lattice<cell, 1> d(halo = 1);", "'halo'"},
      {"lattice<cell, 1> d(spacing = 1 s);", "length"},
      {"lattice<cel, 1> d();", "did you mean 'cell'"},
      {"lattice<cell, 1> d();", "the size of 'd'"},
      {"lattice<cell, 1> d(); void f() { c.a = d.a; }", "two lattices"},
      {"struct other { int n; };", "'int'"},
      {"my.version v = { { number = 2 } };", "version 1"},
      {"void f() { c.a = c[1].a; }", "neighbouring"},
      {"void f() { c.a = sum(c.a); }", "'sum'"},
      {"void f() { c.h = 1; }", "'host'"},
      {"void f() { c.b = 1; }", "unknown name 'c.b'"},
      {"void f() { c.a = 1 m; }", "a length (m)"},
      {"void f() {} void g() { f(); }", "starts with 'f'"},
      {"void f(float x) {}", "parameters"},
      {"void f() { return 1; }", "'return'"},
      {"void f() {} void f() {}", "already"},
      {"float f() { return c.a; }", "unknown name 'c.a'"},
  };
  for (const auto& example : cases) {
    const std::string message = error_of([&] { cells("float a; host float h;", example.first); });
    EXPECT_TRUE(mentions(message, example.second));
    EXPECT_TRUE(mentions(message, "program:1: "));
  }
}

TEST(Program, RefusesWrongNamesAndSizes) {
  Program program = green(3);
  EXPECT_TRUE(
      mentions(error_of([&] { program.store("golf.putts", "sped", Numbers{1}); }), "'golf.putts.speed'"));
  EXPECT_TRUE(mentions(error_of([&] { program.store("golf.putts", "speed", Numbers{1, 2}); }), "takes 3"));
  EXPECT_TRUE(mentions(error_of([&] { program.steps("golf.mian", 1, {}); }), "'golf.main'"));
  EXPECT_TRUE(mentions(error_of([&] { program.steps("golf.main", 1, {}); }), "store a value"));
  program.store("golf.clock", "tick", Numbers{1});
  program.store("golf.putts", "grass", Numbers{1});
  EXPECT_TRUE(
      mentions(error_of([&] { program.steps("golf.main", -1, {{"golf.putts", "run"}}); }), "fewer steps"));
  EXPECT_TRUE(mentions(error_of([] { Program({}, kGreen, {{"golf.puts", {1}}}); }), "'golf.putts'"));
}

TEST(CallLaw, SpreadsSingleValuesOverThePoints) {
  const Array speeds =
      call_law("rolling.trait", "coast",
               {{"velocity", {3, -3, 0.1}}, {"coefficient", {0.1}}, {"gravity", {9.81}}, {"step", {0.3}}});
  const float left = 3 - 0.1F * 9.81F * 0.3F;
  EXPECT_EQ(speeds.shape, Extents{3});
  EXPECT_EQ(speeds.values, (Numbers{left, -left, 0}));

  const Array forces = call_law("rolling.trait", "trundle.rolling.resistance",
                                {{"velocity", {0, 2, 0}}, {"coefficient", {0.5}}, {"load", {2, 4}}});
  EXPECT_EQ(forces.shape, (Extents{2, 3}));
  EXPECT_EQ(forces.values, (Numbers{0, -1, 0, 0, -2, 0}));
}

TEST(CallLaw, RefusesWrongArguments) {
  const auto error = [](const char* law, const std::map<std::string, Numbers>& arguments) {
    return error_of([&] { call_law("contact.trait", law, arguments); });
  };
  EXPECT_TRUE(mentions(error("herz", {}), "did you mean 'hertz'"));
  EXPECT_TRUE(mentions(error("hertz", {{"dept", {1}}}), "did you mean 'depth'"));
  EXPECT_TRUE(mentions(error("hertz", {{"depth", {1}}}), "no value is given for 'radius'"));
  EXPECT_TRUE(
      mentions(error("hertz", {{"depth", {1, 2}}, {"radius", {1, 2, 3}}, {"modulus", {1}}}), "takes 2"));
}

}  // namespace
}  // namespace trundle::lang
