#include <gtest/gtest.h>

#include "trundle/trundle.hpp"

namespace trundle {

TEST(Control, AMotorPressesABallOnTheFloorAgainstAHeldForce) {
  Scene scene;
  scene.add("world", {{"gravity", {0, 0, -10}}}).add("surface.floor", {{"shape", "plane"}});
  scene.add("ball.foot", {{"radius", 0.1}, {"mass", 2}, {"on", "floor"}});
  scene.add("joint.ram",
            {{"type", "slider"}, {"between", {"world", "foot"}}, {"axis", {0, 0, 1}}, {"motor.effort", 0}});
  Simulation simulation(scene);
  const JointId ram = simulation.find_joint("ram");
  const BodyId foot = simulation.find_body("foot");
  simulation.advance_to(0.1);
  simulation.set_target(ram, -30);
  simulation.set_load(foot, {{0, 0, 5}, {0, 0, 1}});
  simulation.advance_to(0.2);

  EXPECT_EQ(simulation.joint(ram).target, -30);
  EXPECT_NEAR(simulation.joint(ram).effort, -30, 1e-9);
  EXPECT_EQ(simulation.load(foot).force[2], 5);
  const std::vector<ContactState> contacts = simulation.contacts();
  ASSERT_EQ(contacts.size(), 1);
  EXPECT_EQ(BodyId{contacts[0].id}, foot);
  EXPECT_EQ(contacts[0].surface, simulation.find_surface("floor"));
  EXPECT_NEAR(contacts[0].force[2], 20 + 30 - 5, 1e-6);

  EXPECT_THROW(simulation.set_target(JointId{1}, 0), InputError);
  simulation.remove(foot);
  EXPECT_THROW((void)simulation.joint(ram), InputError);
}

}  // namespace trundle
