#include <gtest/gtest.h>

#include <random>

#include "collision/height_spline.hpp"
#include "collision/patch.hpp"

namespace trundle {
namespace {

const Extent kExtent{{-1, 0, 0}, {2, 2, 0}};

Relief waves(double x, double y) {
  const double s = 0.2 * std::sin(3 * x + 2 * y), c = 0.2 * std::cos(3 * x + 2 * y);
  return {s + 0.1 * x * y, 3 * c + 0.1 * y, 2 * c + 0.1 * x, -9 * s, -6 * s + 0.1, -4 * s};
}

TEST(HeightSpline, PassesThroughEveryHeightWithContinuousCurvature) {
  std::mt19937 random(1);
  for (const auto& [columns, rows] : {std::pair<std::size_t, std::size_t>{2, 3}, {4, 5}, {11, 2}, {6, 17}}) {
    std::vector<double> heights(columns * rows);
    for (double& height : heights) height = std::uniform_real_distribution(-1.0, 1.0)(random);
    const HeightSpline spline(kExtent, columns, heights);
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const std::size_t row = i / columns;
      const Vec3 knot = kExtent.at((i % columns) / (columns - 1.0), 1 - row / (rows - 1.0));
      EXPECT_NEAR(spline(knot.x, knot.y).height, heights[i], 1e-13);
      const Relief before = spline(knot.x - 1e-11, knot.y - 1e-11),
                   after = spline(knot.x + 1e-11, knot.y + 1e-11);
      EXPECT_NEAR(before.xx, after.xx, 1e-6);
      EXPECT_NEAR(before.xy, after.xy, 1e-6);
      EXPECT_NEAR(before.yy, after.yy, 1e-6);
    }
  }
}

double distance_by_brute_force(const Vec3& point) {
  double least = kInfinity;
  for (int i = 0; i <= 90; ++i) {
    for (int j = 0; j <= 60; ++j) {
      Vec3 ground = kExtent.at(i / 90.0, j / 60.0);
      ground.z = min(point.z, waves(ground.x, ground.y).height);
      least = min(least, length(point - ground));
    }
  }
  return least;
}

TEST(Terrain, NoPointOfTheGroundIsNearerThanTheNearest) {
  const Terrain terrain(waves, kExtent);
  std::mt19937 random(2);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 300; ++trial) {
    Vec3 point{between(-1.2, 2.2), between(-0.2, 2.2), 0};
    point.z = waves(point.x, point.y).height + between(kExtent.covers(point) ? 0 : -0.3, 0.3);
    const Nearest nearest = terrain.nearest(point);
    EXPECT_LE(nearest.point.z, waves(nearest.point.x, nearest.point.y).height);
    EXPECT_TRUE(kExtent.covers(nearest.point));
    EXPECT_LT(length(nearest.point + nearest.distance * nearest.normal - point), 1e-12);
    EXPECT_LE(nearest.distance, distance_by_brute_force(point) + 1e-12);
    EXPECT_LE(terrain.least_distance(point), nearest.distance + 1e-12);
  }
}

TEST(Patch, TurnsAreTheNormalsDerivatives) {
  const Shape ground = TerrainShape{std::make_shared<const Terrain>(waves, kExtent)};
  for (const Shape& shape : {ground, Shape{SphereShape{0.7, true}}, Shape{SphereShape{0.7, false}},
                             Shape{PlaneShape{{0.6, 0, 0.8}}}}) {
    const Patch patch = patch_at(shape, {0.3, 0.5, 0.4});
    EXPECT_GT(dot(cross(patch.tangents[0], patch.tangents[1]), patch.normal), 0);
    for (std::size_t k = 0; k < 2; ++k) {
      const Vec3 step = 1e-6 * patch.tangents[k];
      const Vec3 change =
          patch_at(shape, patch.point + step).normal - patch_at(shape, patch.point - step).normal;
      EXPECT_LT(length(change / 2e-6 - patch.turns[k]), 1e-8);
    }
  }
}

}  // namespace
}  // namespace trundle
