#include <gtest/gtest.h>

#include "trundle/trundle.hpp"

namespace trundle {
namespace {

Scene ball_before_a_wall() {
  return Scene::parse(R"(
    world = { duration = 1, tolerance = 1e-12 }
    material.m = { young = 1e5, friction = 0, restitution = 0.5, damping = "hunt-crossley" }
    surface.table = { shape = "plane", hold = true }
    surface.wall = { shape = "plane", position = [0.2, 0, 0], normal = [-1, 0, 0] }
    ball.idle = { material = "m", radius = 0.1, on = "table", position = [-5, 0, 0] }
    ball.b = { material = "m", radius = 0.1, mass = 1, on = "table", velocity = [1, 0, 0] }
  )");
}

TEST(PreciseSolver, ArrivesExactlyAndTheSameByAnyRoute) {
  Simulation direct(ball_before_a_wall()), halting(ball_before_a_wall());
  direct.advance_to(0.3);
  halting.step(40);
  EXPECT_EQ(halting.steps(), 40);
  for (const double time : {0.111, 0.111, 0.2, 0.3}) halting.advance_to(time);
  EXPECT_EQ(direct.time(), 0.3);
  EXPECT_EQ(direct.step_size(), 0);
  EXPECT_EQ(direct.hash(), halting.hash());
}

TEST(PreciseSolver, AnImpactOutlastsAChangeToAnotherBall) {
  Simulation simulation(ball_before_a_wall());
  simulation.advance_to(0.11);
  ASSERT_EQ(simulation.totals().contacts, 3);
  simulation.remove(simulation.find_body("idle"));
  simulation.advance_to(0.3);
  const std::vector<Impact> impacts = simulation.take_impacts();
  ASSERT_EQ(impacts.size(), 1);
  EXPECT_NEAR(impacts[0].t_touch, 0.1, 1e-13);
  EXPECT_NEAR(impacts[0].separation_speed, 0.5, 1e-9);
}

TEST(PreciseSolver, AHeldBallThatIsSetSlidingRollsAtFiveSevenths) {
  Simulation simulation(ball_before_a_wall());
  const BodyId ball = simulation.find_body("b");
  simulation.set_body(ball, {.position = {-1, 0, 0.5}, .velocity = {0, 7, 3}});
  const BodyState state = simulation.body(ball);
  EXPECT_DOUBLE_EQ(state.position[2], 0.1);
  EXPECT_DOUBLE_EQ(state.velocity[1], 5);
  EXPECT_EQ(state.velocity[2], 0);
  EXPECT_NEAR(simulation.totals().work, 0.7 * (25 - 1), 1e-12);
}

TEST(PreciseSolver, RefusesWhatIsAddedLaterAndItCannotDo) {
  Simulation simulation(ball_before_a_wall());
  const BodyId rough = simulation.add_ball("rough", {{"radius", 0.1}, {"position", {-1, 0, 1}}});
  EXPECT_THROW(simulation.step(), InputError);
  simulation.remove(rough);
  simulation.step();
  EXPECT_EQ(simulation.steps(), 1);
}

}  // namespace
}  // namespace trundle
