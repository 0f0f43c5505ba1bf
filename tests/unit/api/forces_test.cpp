#include <gtest/gtest.h>

#include <cmath>

#include "trundle/trundle.hpp"

namespace trundle {
namespace {

Scene two_points() {
  Scene scene;
  scene.add("world", {{"gravity", {0, 0, 0}}, {"step", 1e-3}});
  scene.add("ball.anchor", {{"radius", 0}, {"fixed", true}});
  return scene.add("ball.bob", {{"radius", 0}, {"mass", 1}, {"position", {1.5, 0, 0}}});
}

const Keys kTether{{"between", {"anchor", "bob"}}, {"stiffness", "4 N/m"}, {"length", 1}};

}  // namespace

TEST(Springs, ActFromWhenTheyAreAddedUntilTheyAreRemoved) {
  Simulation simulation(two_points());
  simulation.advance_to(1);
  const SpringId spring = simulation.add_spring("tether", kTether);
  EXPECT_DOUBLE_EQ(simulation.spring(spring).tension, 2);
  simulation.advance_to(1.5);
  EXPECT_NEAR(simulation.spring(spring).length, 1 + 0.5 * std::cos(1), 1e-6);
  simulation.remove(spring);
  simulation.advance_to(2);
  EXPECT_NEAR(simulation.body(simulation.find_body("bob")).velocity[0], -std::sin(1), 1e-6);
  EXPECT_NEAR(simulation.totals().work, simulation.totals().kinetic, 1e-6);
  EXPECT_THROW((void)simulation.spring(spring), InputError);
}

TEST(Springs, GoWithTheirBodies) {
  Simulation simulation(two_points());
  const SpringId spring = simulation.add_spring("tether", kTether);
  simulation.step(10);
  simulation.remove(simulation.find_body("anchor"));
  simulation.add_ball("other", {{"radius", 0}, {"mass", 1}});
  EXPECT_TRUE(simulation.springs().empty());
  EXPECT_THROW(simulation.remove(spring), InputError);
  simulation.step(10);
  EXPECT_EQ(simulation.totals().elastic, 0);
}

TEST(ForceFunctions, GetAllSpheresAndAreSecondOrderInVelocity) {
  Simulation simulation(two_points());
  simulation.add_force(
      [](double, auto spheres, auto forces, auto) { forces[1][1] = 1 - spheres[1].velocity[1]; });
  simulation.advance_to(1);
  EXPECT_NEAR(simulation.spheres()[1].velocity[1], 1 - std::exp(-1), 1e-6);
}

TEST(ForceFunctions, ThatThrowEndTheRun) {
  Simulation simulation(two_points());
  simulation.add_force([](double time, auto, auto, auto) {
    if (time > 0.01) throw std::domain_error("mine");
  });
  EXPECT_THROW(simulation.advance_to(1), std::domain_error);
  EXPECT_THROW(simulation.step(), RunError);
}

TEST(ForceFunctions, CannotCallIntoTheSimulation) {
  Simulation simulation(two_points());
  simulation.add_force([&](double, auto, auto, auto) { simulation.step(); });
  EXPECT_THROW(simulation.step(), RunError);
}

}  // namespace trundle
