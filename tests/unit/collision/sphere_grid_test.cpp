#include "collision/sphere_grid.hpp"

#include <gtest/gtest.h>

#include "../../support/draws.hpp"

namespace trundle {
namespace {

// The seed's bits choose the periodic axes, mixed sizes, and stragglers.
TEST(SphereGrid, VisitsEveryNeighbourOnce) {
  constexpr double kSkin = 0.02;
  for (unsigned seed = 0; seed < 32; ++seed) {
    SCOPED_TRACE(seed);
    Draws draws(seed);
    PeriodicCell cell{.low = {-1, -1, -1}};
    for (std::size_t axis = 0; axis < 3; ++axis) cell.period[axis] = (seed >> axis & 1) != 0 ? 2 : 0;
    const bool is_mixed = (seed & 8) != 0, has_stragglers = (seed & 16) != 0;
    std::vector<Quad<double>> spheres;
    for (int i = 0; i < 250; ++i) {
      const double radius = is_mixed ? 0.4 * std::pow(0.02, std::pow(draws.between(0, 1), 0.2)) : 0.1;
      spheres.push_back({draws.within(1), radius});
    }
    for (std::size_t i = 0; has_stragglers && i < 6; i += 2) {
      spheres[i].xyz = cell.wrap(draws.within(std::pow(100.0, i + 1)));
      spheres[i + 1].xyz = cell.wrap(spheres[i].xyz + draws.within(0.005));
    }

    SphereGrid grid;
    grid.build(spheres, kSkin, cell, Workers(1));
    for (const Quad<double>& sphere : spheres) {
      std::vector<int> visits(spheres.size());
      grid.for_each_near(sphere.xyz, sphere.w + kSkin,
                         [&](std::uint32_t place) { ++visits[grid.order()[place]]; });
      for (std::size_t j = 0; j < spheres.size(); ++j) {
        if (visits[j] == 1) continue;
        ASSERT_TRUE(visits[j] == 0 && gap_between(sphere, spheres[j], cell) > kSkin);
      }
    }
  }
}

TEST(SphereGrid, SortsAlikeOnAnyThreadsAndPutsPointsLast) {
  Draws draws(1);
  std::vector<Quad<double>> spheres{{{}, 0}};
  while (spheres.size() < 5000) spheres.push_back({draws.within(1), draws.between(0.001, 0.02)});
  SphereGrid alone, together;
  alone.build(spheres, 0, {}, Workers(1));
  together.build(spheres, 0, {}, Workers(2));
  EXPECT_EQ(alone.order(), together.order());
  EXPECT_EQ(alone.order().back(), 0U);
  for (std::uint32_t i = 0; i < spheres.size(); ++i) ASSERT_EQ(alone.order()[alone.places()[i]], i);
}

}  // namespace
}  // namespace trundle
