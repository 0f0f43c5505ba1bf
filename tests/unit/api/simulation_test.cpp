#include <gtest/gtest.h>

#include <cmath>

#include "trundle/trundle.hpp"

namespace trundle {
namespace {

Scene table_with_ball() {
  Scene scene;
  scene.add("material.m", {{"young", "5 MPa"}, {"rolling_friction", 0.1}})
      .add("surface.table", {{"shape", "plane"}, {"material", "m"}})
      .add("ball.cue", {{"radius", "3 cm"}, {"material", "m"}, {"on", "table"}});
  return scene;
}

Scene table_with_grains() {
  return table_with_ball().add("grains.bed", {{"material", "m"},
                                              {"radius", 0.01},
                                              {"count", 60},
                                              {"region.min", {-0.06, -0.06, 0}},
                                              {"region.max", {0.06, 0.06, 0.1}}});
}

double balance(const Simulation& simulation) {
  const Totals now = simulation.totals();
  return now.kinetic + now.potential + now.elastic + now.dissipated - now.work;
}

TEST(Scene, IsTheSameWhetherBuiltOrParsed) {
  const Scene parsed = Scene::parse(R"(
    material.m = { young = 5e6, rolling_friction = 0.1 }
    surface.table = { shape = "plane", material = "m" }
    ball.cue = { radius = 0.03, material = "m", on = "table" })");
  EXPECT_EQ(parsed.check(), table_with_ball().check());
}

TEST(Scene, IsCopiedAndCheckedOnlyWhenUsed) {
  const Scene sound = table_with_ball();
  Scene faulty = sound;
  faulty.set("ball.cue.radius", "3 kg");
  EXPECT_THROW(Simulation{faulty}, InputError);
  EXPECT_NO_THROW(Simulation{sound});
}

TEST(Simulation, IsNotChangedByLookingOrByHowItIsAdvanced) {
  Simulation watched(table_with_grains()), left_alone(table_with_grains());
  for (int round = 0; round < 100; ++round) {
    watched.step(13);
    ASSERT_EQ(watched.spheres().size(), watched.totals().spheres);
    ASSERT_LE(watched.surface_loads().at(0).force[2], 0);
    watched.take_impacts();
  }
  left_alone.step(1300);
  const double from = watched.time();
  for (int round = 1; round <= 100; ++round) watched.advance_to(from + round * 7e-4);
  left_alone.advance_to(watched.time());
  EXPECT_GT(watched.totals().dissipated, 0);
  EXPECT_EQ(left_alone.hash(), watched.hash());
}

TEST(Simulation, CountsAPushAsWorkAndWakesFromRest) {
  Simulation simulation(table_with_ball().set("world.until", "rest"));
  simulation.advance_to(1);
  ASSERT_TRUE(simulation.at_rest());
  const BodyId cue = simulation.find_body("cue");
  const double before = balance(simulation), mass = simulation.spheres()[0].mass;
  BodyState state = simulation.body(cue);
  state.velocity = {0.2, 0, 0};
  simulation.set_body(cue, state);
  EXPECT_FALSE(simulation.at_rest());
  EXPECT_NEAR(simulation.totals().work, 0.5 * mass * 0.04, 1e-12);
  simulation.advance_to(1);
  EXPECT_TRUE(simulation.at_rest());
  EXPECT_NEAR(simulation.body(cue).rest_since.value_or(0), 0.2 / (0.1 * 9.80665), 2e-3);
  EXPECT_NEAR(balance(simulation), before, 1e-9);
}

TEST(Simulation, GoesOnAsItWouldAfterAChangeThatChangesNothing) {
  const Scene scene = table_with_grains().set("world.step", 5e-5);
  Simulation edited(scene), left_alone(scene);
  edited.advance_to(0.12);
  ASSERT_GT(edited.totals().contacts, 10U);
  edited.set_spheres(edited.spheres());
  edited.advance_to(0.125);
  left_alone.advance_to(0.125);
  const std::vector<SphereState> expected = left_alone.spheres();
  for (const SphereState& sphere : edited.spheres()) {
    EXPECT_NEAR(sphere.position[0], expected.at(sphere.id - 1).position[0], 1e-6);
    EXPECT_NEAR(sphere.position[2], expected.at(sphere.id - 1).position[2], 1e-6);
  }
}

TEST(Simulation, MovesGrainsByTheirIds) {
  Simulation simulation(table_with_grains());
  simulation.advance_to(0.05);
  SphereState grain = simulation.spheres()[7];
  grain.position = {5, 0, 1};
  grain.velocity = {1, 0, 0};
  simulation.set_spheres({&grain, 1});
  const double since = simulation.time();
  simulation.step(100);
  EXPECT_NEAR(simulation.spheres()[7].position[0], 5 + simulation.time() - since, 1e-12);
  grain.id = 999;
  EXPECT_THROW(simulation.set_spheres({&grain, 1}), InputError);
}

TEST(Simulation, RefusesWhatItCannotChangeOfASphereOrBody) {
  Simulation simulation(table_with_grains());
  for (const SphereState& sphere : {simulation.spheres().front(), simulation.spheres().back()}) {
    std::array changed{sphere, sphere, sphere, SphereState{.id = sphere.id, .fixed = true}};
    changed[0].radius *= 2;
    changed[1].mass = 0;
    changed[2].fixed = true;
    for (const SphereState& state : changed) EXPECT_THROW(simulation.set_spheres({&state, 1}), InputError);
    const SphereState motion_alone{.id = sphere.id, .position = sphere.position, .velocity = {1, 0, 0}};
    simulation.set_spheres({&motion_alone, 1});
  }
  EXPECT_EQ(simulation.spheres().back().velocity[0], 1);
  EXPECT_THROW(simulation.set_body(simulation.find_body("cue"), {.name = "white"}), InputError);
}

TEST(Simulation, ShortensItsStepForANewBallAndLogsItsImpact) {
  Simulation simulation(table_with_ball());
  const double step = simulation.step_size();
  simulation.add_ball("pea", {{"radius", "5 mm"}, {"position", {-0.04, 0, 0.03}}, {"velocity", {1, 0, 0}}});
  EXPECT_LT(simulation.step_size(), step / 3);
  simulation.advance_to(0.01);
  const std::vector<Impact> impacts = simulation.take_impacts();
  ASSERT_EQ(impacts.size(), 1U);
  EXPECT_EQ(impacts[0].a + " " + impacts[0].b, "cue pea");
  EXPECT_NEAR(impacts[0].t_touch, 0.005, 1e-5);
  EXPECT_TRUE(simulation.take_impacts().empty());
}

TEST(Simulation, RefusesAStaleHandleEvenIfTheNameIsUsedAgain) {
  Simulation simulation(table_with_ball());
  const BodyId old = simulation.find_body("cue");
  const BodyId other = simulation.add_ball("other", {{"radius", 0.03}, {"position", {1, 0, 1}}});
  EXPECT_THROW(simulation.add_ball("cue", {{"radius", 0.03}}), InputError);
  simulation.remove(old);
  const BodyId anew = simulation.add_ball("cue", {{"radius", 0.03}, {"on", "table"}});
  EXPECT_THROW(std::ignore = simulation.body(old), InputError);
  EXPECT_THROW(simulation.remove(old), InputError);
  EXPECT_EQ(simulation.bodies(), (std::vector{other, anew}));
  EXPECT_EQ(simulation.body(other).name, "other");
}

TEST(Simulation, KeepsARefusedChangeOpenToBeMended) {
  Simulation simulation(table_with_ball());
  const BodyId cue = simulation.find_body("cue");
  BodyState state = simulation.body(cue);
  state.position[2] = NAN;
  EXPECT_THROW(simulation.set_body(cue, state), InputError);
  state.position[2] = -1;
  simulation.set_body(cue, state);
  EXPECT_THROW(simulation.step(), InputError);
  state.position[2] = 1;
  simulation.set_body(cue, state);
  simulation.step();
  EXPECT_NEAR(simulation.body(cue).position[2], 1, 1e-6);
}

TEST(Simulation, CannotGoOnAfterBlowingUp) {
  Simulation simulation(table_with_ball().set("ball.cue.velocity", {0, 0, -300}));
  EXPECT_THROW(simulation.advance_to(0.01), RunError);
  EXPECT_THROW(simulation.step(), RunError);
}

TEST(Simulation, StopsWhenTheCallbackSaysSoAndNeverGoesBack) {
  Simulation simulation(table_with_ball());
  EXPECT_FALSE(simulation.advance_to(1e9, [](const Progress& progress) { return progress.steps < 10; }));
  EXPECT_GE(simulation.steps(), 10U);
  EXPECT_THROW(simulation.advance_to(0), InputError);
}

}  // namespace
}  // namespace trundle
