#include <gtest/gtest.h>

#include <algorithm>

#include "../../support/draws.hpp"
#include "collision/periodic_images.hpp"
#include "collision/tessellate.hpp"

namespace trundle {
namespace {

double distance_to(const Shape& shape, const Vec3& point) {
  std::vector<std::uint32_t> faces;
  find_faces_near(shape, point, kInfinity, faces);
  double least = kInfinity;
  for (const std::uint32_t face : faces) least = min(least, nearest_on(shape, face, point).distance);
  return least;
}

// A point of a convex set is the nearest if no corner lies beyond it, as seen along the normal.
TEST(Nearest, OnATriangleHasNoCornerBeyondIt) {
  Draws draws(1);
  for (int trial = 0; trial < 2000; ++trial) {
    Triangle corners{draws.within(1), draws.within(1), draws.within(1)};
    const bool is_sliver = trial % 4 == 0;
    if (is_sliver) corners[2] = 0.5 * (corners[0] + corners[1]) + draws.within(1e-5);
    const Vec3 point = draws.within(1.5);
    const Nearest nearest = Mesh({corners}).nearest(0, point);
    ASSERT_LT(length(nearest.point + nearest.distance * nearest.normal - point), 1e-9);
    for (const Vec3& corner : corners) ASSERT_LT(dot(corner - nearest.point, nearest.normal), 1e-9);

    const auto area = [](const Vec3& a, const Vec3& b, const Vec3& c) { return length(cross(b - a, c - a)); };
    const auto [a, b, c] = corners;
    ASSERT_NEAR(area(nearest.point, a, b) + area(nearest.point, b, c) + area(nearest.point, c, a),
                area(a, b, c), 1e-9);
  }
}

TEST(Nearest, OnEachShapeAgreesWithItsTriangles) {
  struct Case {
    Shape solid, container;
    double facet_error;
  };
  const Vec3 half_size{0.3, 0.5, 0.8};
  Draws draws(2);
  for (const auto& [solid, container, error] :
       {Case{BoxShape{half_size, false}, BoxShape{half_size, true}, 1e-12},
        Case{CylinderShape{0.6, 0.4, false}, CylinderShape{0.6, 0.4, true}, 0.005},
        Case{SphereShape{0.7, false}, SphereShape{0.7, true}, 0.005}}) {
    const Shape facets = MeshShape{std::make_shared<Mesh>(tessellate(solid, {}, 1))};
    for (int trial = 0; trial < 60; ++trial) {
      const Vec3 point = draws.within(0.9);
      const Nearest nearest = nearest_on(solid, 0, point);
      ASSERT_NEAR(abs(nearest.distance), distance_to(facets, point), error);
      ASSERT_LT(length(nearest.point + nearest.distance * nearest.normal - point), 1e-12);
      ASSERT_NEAR(distance_to(solid, nearest.point), 0, 1e-12);
      ASSERT_EQ(nearest.distance < 0, distance_to(container, point) > 0);
      if (nearest.distance < 0) {
        ASSERT_NEAR(distance_to(container, point), -nearest.distance, 1e-12);
      }
    }
  }
}

TEST(Mesh, FindsTheTrianglesThatBruteForceDoes) {
  Draws draws(3);
  std::vector<Triangle> triangles{{Vec3{0, 0, 0}, Vec3{1, 1, 1}, Vec3{2, 2, 2}}};  // It has no area.
  while (triangles.size() <= 300) {
    const Vec3 corner = draws.within(1);
    triangles.push_back({corner, corner + draws.within(0.3), corner + draws.within(0.3)});
  }
  const Mesh mesh(triangles);
  ASSERT_EQ(mesh.triangles().size(), 300U);
  for (int trial = 0; trial < 100; ++trial) {
    const Vec3 point = draws.within(1.2);
    const double reach = draws.between(0, 0.6);
    std::vector<std::uint32_t> found, expected;
    mesh.find_near(point, reach, found);
    for (std::uint32_t i = 0; i < 300; ++i) {
      if (mesh.nearest(i, point).distance <= reach) expected.push_back(i);
    }
    std::ranges::sort(found);
    ASSERT_EQ(found, expected);
  }
}

TEST(Mesh, NeverRulesOutATriangleInReach) {
  Draws draws(4);
  int ruled_out = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    // Of any size, far from the origin, and down to a hair's width.
    const double size = std::pow(10, draws.between(-6, 6)), width = std::pow(10, draws.between(-14, 0));
    const Vec3 corner = draws.within(1e4 * size), edge = draws.within(size);
    const Mesh mesh(
        {{corner, corner + edge, corner + draws.between(-1, 2) * edge + draws.within(width * size)}});
    if (mesh.triangles().empty()) continue;
    const Vec3 point = corner + draws.within(size * std::pow(10, draws.between(-4, 2)));
    const double distance = mesh.nearest(0, point).distance;
    ASSERT_TRUE(mesh.view().may_touch(0, mesh.view().probe(point, distance))) << trial;
    ASSERT_TRUE(mesh.view().may_touch(0, mesh.view().probe(point, kInfinity))) << trial;
    ruled_out += mesh.view().may_touch(0, mesh.view().probe(point, 0.5 * distance)) ? 0 : 1;
  }
  EXPECT_GT(ruled_out, 500);
}

TEST(PeriodicImages, RepeatAShapeOnlyAlongAxesOnWhichItFits) {
  const Shape rod = CylinderShape{0.1, 5, false};
  const PeriodicImages images(rod, {.position = {7, 0, 0}}, {.period = {1, 1, 1}});
  std::vector<Vec3> shifts;
  images.for_each_near({0.95, 0.02, 0.99}, 0.05, [&](const Vec3& shift) { shifts.push_back(shift); });
  EXPECT_EQ(shifts, (std::vector<Vec3>{{6, 0, 0}}));
  EXPECT_EQ(images.nearest_shift({0.4, 0.6, 0.9}), (Vec3{7, -1, 0}));
}

}  // namespace
}  // namespace trundle
