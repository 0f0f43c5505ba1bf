#include <gtest/gtest.h>

#include "trundle/trundle.hpp"

namespace trundle {
namespace {

Scene drifting_ball() {
  Scene scene;
  scene.add("world", {{"duration", 2}, {"gravity", {0, 0, 0}}});
  return scene.add("ball.b", {{"radius", 0.1}, {"velocity", {1, 0, 0}}});
}

double reach_of(Simulation& simulation) { return simulation.body(simulation.find_body("b")).position[0]; }

}  // namespace

TEST(Studies, ASweepMeasuresColumnsAndFunctionsSideBySide) {
  const SweepResult result = sweep(drifting_ball(), {SweptKey::range("ball.b.velocity.x", 1, 8, 8)},
                                   {"b.x", {"reach", reach_of}}, {.threads = 3});
  ASSERT_EQ(result.rows.size(), 8);
  for (const SweepRow& row : result.rows) {
    EXPECT_NEAR(row.measures[0], 2 * std::get<double>(row.values[0].content()), 1e-9);
    EXPECT_EQ(row.measures[1], row.measures[0]);
  }
}

TEST(Studies, WhateverAFunctionThrowsFailsOneRun) {
  struct Trouble {};
  const auto picky = [](Simulation& simulation) { return reach_of(simulation) > 3 ? throw Trouble{} : 1.0; };
  const SweepResult result = sweep(drifting_ball(), {{"ball.b.velocity.x", {1, 2}}}, {{"picky", picky}});
  EXPECT_EQ(result.rows[0].error, "");
  EXPECT_NE(result.rows[1].error, "");
}

TEST(Studies, AFitsValuesCanBeAssigned) {
  Scene scene = drifting_ball();
  const FitResult result = fit(scene, {{"ball.b.velocity.x", 0, "5 m/s"}}, {.targets = {{"b.x", "3 m"}}});
  EXPECT_NEAR(result.values.at(0).value, 1.5, 1e-6);
  Simulation simulation(scene.assign(result.values[0].text));
  simulation.advance_to(2);
  EXPECT_NEAR(reach_of(simulation), 3, 1e-6);
}

}  // namespace trundle
