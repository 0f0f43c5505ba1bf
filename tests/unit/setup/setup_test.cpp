#include "setup/setup.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "../../support/draws.hpp"
#include "io/document/toml_reader.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

Setup setup_of(const std::string& toml) { return read_setup({parse_toml(toml, "scene")}); }

PairLaw pair_of(const std::string& toml) {
  const Materials materials = setup_of(toml).model.materials;
  return materials.pair(materials.named("a", {}), materials.named("b", {}));
}

TEST(PairLaw, MixesTheKeysThatBothMaterialsSet) {
  const PairLaw pair = pair_of(R"(
    material.a = { friction = 0.2, rolling_friction = 0.06, normal = "linear", stiffness = 100, patch_radius = 1 }
    material.b = { friction = 0.7, rolling_resistance = 0.05, stiffness = 300, patch_radius = 2 })");
  EXPECT_EQ(pair.law.friction, 0.2);
  EXPECT_EQ(pair.law.twisting_friction, 0.2);
  EXPECT_DOUBLE_EQ(pair.law.rolling_friction, 0.07);
  EXPECT_DOUBLE_EQ(pair.law.stiffness, 150);
  EXPECT_EQ(pair.law.patch_radius, 2);
}

TEST(PairLaw, TakesItsOwnTableFirstAndThenWhicheverMaterialSetsAKey) {
  const PairLaw pair = pair_of(R"(
    material.a = { friction = 0.2, young = 3e6, poisson = 0.5 }
    material.b = { restitution = 0.9 }
    contact.b.a = { friction = 0.8 })");
  EXPECT_EQ(pair.law.friction, 0.8);
  EXPECT_EQ(pair.keys.restitution, 0.9);
  EXPECT_DOUBLE_EQ(pair.modulus, 2e6);
}

TEST(Fill, LeavesGrainsClearOfOneAnotherAcrossPeriodicFaces) {
  for (int seed = 0; seed < 4; ++seed) {
    const auto [model, start] = setup_of(fmt::format("world.seed = {}", seed) + R"(
      world.periodic = { x = [0, 1], z = [0, 1] }
      grains.large = { radius = 0.2, count = 3, region = { min = [0, 0, 0], max = [1, 1, 1] } }
      grains.small = { radius = { min = 0.02, max = 0.07 }, count = 300, region = { min = [0, 0, 0], max = [1, 1, 1] } })");
    const std::vector<Quad<double>>& spheres = start.grains.position;
    ASSERT_EQ(spheres.size(), 303U);
    double least = kInfinity;
    for (std::size_t i = 0; i < spheres.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j)
        least = min(least, gap_between(spheres[i], spheres[j], model.world.cell));
    }
    EXPECT_GT(least, 0);
  }
}

TEST(Step, DividesTheDurationAndFollowsTheQuickestImpact) {
  const auto step_at = [](double speed) {
    return setup_of(fmt::format("ball.a.velocity = [0, 0, {}]", -speed) + R"(
      ball.a.radius = 0.01
      ball.a.position = [0, 0, 1]
      surface.floor.shape = "plane"
      world = { duration = 3, gravity = [0, 0, 0] })")
        .start.plan.step;
  };
  EXPECT_NEAR(3 / step_at(1), std::round(3 / step_at(1)), 1e-6);
  EXPECT_NEAR(step_at(1) / step_at(32), 2, 0.01);  // Hertz's time goes with the fifth root of the speed.
}

TEST(Setup, ReadsOrRefusesAScrambledScene) {
  const std::string sound = R"(world = { duration = "1 s", periodic = { x = [0, 1] } }
material.m = { young = 1e7, restitution = 0.5 }
surface.s = { shape = "box", size = [1, 1, 1], rotation = [1, 0, 0, 0] }
ball.b = { radius = "5 cm", material = "m", on = "s", rolling = true }
grains.g = { radius = 0.1, count = 3, region = { min = [0, 0, 1], max = [1, 1, 2] } })";
  const std::string letters = "0123456789-.e\"[]{}=, m";
  Draws draws(1);
  const auto pick = [&](std::size_t count) {
    return static_cast<std::size_t>(draws.between(0, static_cast<double>(count)));
  };
  int read = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = sound;
    const std::size_t place = pick(text.size());
    text[place] = letters[pick(letters.size())];
    try {
      EXPECT_GT(setup_of(text).start.plan.step, 0) << text;
      ++read;
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with("scene:")) << error.what();
    }
  }
  EXPECT_GT(read, 10);
}

}  // namespace
}  // namespace trundle
