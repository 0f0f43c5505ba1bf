#include <gtest/gtest.h>

#include "trundle/trundle.hpp"

namespace trundle {
namespace {

Scene bare_floor() {
  return Scene::parse(R"(
    world = { duration = 1 }
    material.m = { young = 1e6, friction = 0.5 }
    surface.floor = { shape = "plane" }
  )");
}

const Keys kCrate{{"shape", "box"}, {"size", {0.2, 0.2, 0.1}}, {"material", "m"}, {"on", "floor"}};

TEST(Bodies, OneThatIsAddedCanBePushedAndSlidesToRest) {
  Simulation simulation(bare_floor());
  simulation.advance_to(0.1);
  const BodyId crate = simulation.add_body("crate", kCrate);
  BodyState state = simulation.body(crate);
  EXPECT_NEAR(state.surface_force[2], 4 * 9.80665, 1e-6);
  state.velocity = {1, 0, 0};
  simulation.set_body(crate, state);
  simulation.advance_to(0.6);
  EXPECT_NEAR(simulation.body(crate).position[0], 1 / 9.80665, 1e-3);
  EXPECT_NEAR(simulation.totals().dissipated, 2, 1e-3);
}

TEST(Bodies, OneThatOverlapsOrTakesAKnownNameIsRefused) {
  Simulation simulation(bare_floor());
  simulation.add_body("crate", kCrate);
  EXPECT_THROW(simulation.add_body("crate", kCrate), InputError);
  const BodyId second = simulation.add_body("second", kCrate);
  EXPECT_THROW(simulation.step(), InputError);
  simulation.remove(second);
  simulation.step();
  EXPECT_EQ(simulation.bodies().size(), 1);
}

}  // namespace
}  // namespace trundle
