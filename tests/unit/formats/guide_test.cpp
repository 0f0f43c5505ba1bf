// The examples of docs/extending.md.
#include <gtest/gtest.h>

#include "guide_examples.hpp"
#include "scratch.hpp"

namespace trundle {
namespace {

using Guide = Scratch;

TEST_F(Guide, TheLawResistsSpinOnlyUnderLoad) {
  const laws::Touch<double> touch{.spin = {0, 4, 0}, .radius = 0.5};
  EXPECT_EQ(laws::spin_damping_couple(0.25, touch, 8.0), (Vec3{0, -4, 0}));
  EXPECT_EQ(laws::spin_damping_couple(0.25, touch, -8.0), Vec3{});
}

TEST_F(Guide, TheShapeHasAHole) {
  const TorusShape torus{3, 1};
  EXPECT_EQ(nearest_on_face(torus, 0, {1, 0, 0}).point, (Vec3{2, 0, 0}));
  EXPECT_DOUBLE_EQ(nearest_on_face(torus, 0, {0, 0, 4}).distance, 4);
}

TEST_F(Guide, TheReaderReadsAndRefuses) {
  const auto read = [&](const std::string& content) {
    LineReader lines(saved(content));
    return read_xyz(lines, 0.5, {});
  };
  EXPECT_EQ(read("2\ntwo atoms\nC 0 0 0\nO 2 4 6\n").position, (std::vector<Vec3>{{0, 0, 0}, {1, 2, 3}}));
  EXPECT_TRUE(fails([&] { read("2\ntwo atoms\nC 0 0 0\nO 2 four 6\n"); }, "in:4"));
}

TEST_F(Guide, TheSolverFollowsAParabolaInAnyBatches) {
  const Model model{.world = {.gravity = {0, 0, -8}}, .materials = Materials({}, {})};
  State state{.clock = Clock(0.125), .bodies = {{{.id = 1, .radius = 1, .mass = 1, .velocity = {1, 0, 0}}}}};
  FreeFlight solver(model, state);
  solver.begin();
  EXPECT_FALSE(solver.advance(1, 3));
  EXPECT_TRUE(solver.advance(1, 100));
  EXPECT_EQ(state.bodies.all[0].position, (Vec3{1, 0, -4}));
}

}  // namespace
}  // namespace trundle
