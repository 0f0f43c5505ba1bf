#include <gtest/gtest.h>

#include "../../support/draws.hpp"
#include "collision/mesh_topology.hpp"
#include "collision/proximity.hpp"
#include "collision/tessellate.hpp"

namespace trundle {
namespace {

constexpr int kKinds = 6;

Shape random_shape(int kind, Draws& draws) {
  const Vec3 half{draws.between(0.2, 1), draws.between(0.2, 1), draws.between(0.2, 1)};
  return std::array<Shape, kKinds>{CapsuleShape{half.x, half.z},
                                   ConeShape{half.x, half.z},
                                   EllipsoidShape{half},
                                   BoxShape{half, false},
                                   CylinderShape{half.x, half.z, false},
                                   SphereShape{half.x, false}}[kind];
}

Shape mesh_like(const Shape& shape, int segments = 16) {
  return MeshShape{sorted_mesh(tessellate(shape, {}, 0, segments))};
}

Pose random_pose(const Vec3& position, Draws& draws) { return {position, rotation_by(draws.within(3))}; }

NearPoints near_points(const BodyShape& a, const Pose& of_a, const BodyShape& b, const Pose& of_b,
                       double margin) {
  NearPoints points;
  find_near_points({&a, a.radius(), of_a}, {&b, b.radius(), of_b}, margin, points);
  return points;
}

NearPoints near_points(const BodyShape& body, const Pose& pose, const Shape& surface, double margin) {
  std::vector<StandingFace> faces;
  faces.reserve(face_count(surface));
  for (std::uint32_t face = 0; face < face_count(surface); ++face) faces.push_back({&surface, face, {}});
  NearPoints points;
  find_near_points({&body, body.radius(), pose}, faces, margin, points);
  return points;
}

NearPoint deepest_of(const NearPoints& points) {
  return points.empty() ? NearPoint{{}, {}, kInfinity} : std::ranges::min(points, {}, &NearPoint::gap);
}

TEST(CurvedShapes, TheNearestPlaceIsThatOfAFineMesh) {
  Draws draws(1);
  for (int trial = 0; trial < 6; ++trial) {
    const Shape shape = random_shape(trial % 3, draws);
    const Mesh mesh(tessellate(shape, {}, 0, 96));
    for (int k = 0; k < 60; ++k) {
      Vec3 point = draws.within(k % 2 == 0 ? 1.5 : 0.4);
      if (k % 5 == 0) point[k % 3] = 0;
      const Nearest nearest = nearest_on(shape, 0, point);
      std::vector<std::uint32_t> nearer;
      mesh.find_near(point, max(0.0, abs(nearest.distance) - 0.002), nearer);
      EXPECT_TRUE(nearer.empty());
      mesh.find_near(nearest.point, 0.002, nearer);
      EXPECT_FALSE(nearer.empty());
      EXPECT_LT(length(nearest.point + nearest.distance * nearest.normal - point), 1e-8);
      EXPECT_NEAR(top_of(shape, {}, nearest.normal), dot(nearest.point, nearest.normal), 1e-12);
    }
  }
}

// Two points with a slab between them that holds neither shape prove that nothing is nearer. Points within
// 1e-5 of each other are given as one.
TEST(CurvedShapes, TheirGapIsTheLeastAndGoesOnBelowZero) {
  Draws draws(2);
  for (int trial = 0; trial < 1800; ++trial) {
    SCOPED_TRACE(trial);
    const BodyShape a(random_shape(trial % 3, draws)), b(random_shape(trial / 3 % kKinds, draws));
    Pose of_a = random_pose(4.1 * normalized(draws.within(1)), draws);
    const Pose of_b = random_pose({}, draws);
    const NearPoint far = deepest_of(near_points(a, of_a, b, of_b, 5));
    for (const double gap : {far.gap, 0.01, 0.0, -1e-5}) {
      const Pose moved{of_a.position + (gap - far.gap) * far.normal, of_a.rotation};
      const NearPoint near = deepest_of(near_points(a, moved, b, of_b, gap + 0.1));
      // Where edges meet, an overlap may have a shorter way out.
      ASSERT_NEAR(near.gap, gap, 1e-5 - min(gap, 0.0));
      EXPECT_NEAR(top_of(a.shape(), moved, -near.normal) + top_of(b.shape(), of_b, near.normal), -near.gap,
                  1e-5);
      EXPECT_NEAR(nearest_on(a.shape(), 0, moved, near.point).distance, 0, 2e-5);
      EXPECT_NEAR(nearest_on(b.shape(), 0, of_b, near.point - near.gap * near.normal).distance, 0, 2e-5);
    }
  }
}

TEST(CurvedShapes, FindTheirLowestPointsInBowlsAndOnHills) {
  Draws draws(3);
  const ReliefFunction hill = [](double x, double y) {
    const double h = 0.5 * std::exp(-x * x - y * y);
    return Relief{h, -2 * x * h, -2 * y * h, (4 * x * x - 2) * h, 4 * x * y * h, (4 * y * y - 2) * h};
  };
  const std::array<Shape, 2> surfaces{SphereShape{2.5, true}, TerrainShape{std::make_shared<const Terrain>(
                                                                  hill, Extent{{-5, -5, 0}, {5, 5, 0}})}};
  for (int trial = 0; trial < 24; ++trial) {
    SCOPED_TRACE(trial);
    const Shape solid = random_shape(trial % 4, draws), &surface = surfaces[trial / 4 % 2];
    const BodyShape body(trial % 4 == 3 ? mesh_like(solid) : solid);
    Pose pose = random_pose(draws.within(0.3) + Vec3{0, 0, trial / 4 % 2 == 0 ? 0.0 : 2.6}, draws);
    for (int round = 0; round < 6; ++round)
      pose.position.z -= 0.8 * deepest_of(near_points(body, pose, surface, 3)).gap;
    double least = kInfinity;
    for (const auto& [a, b, c] : tessellate(solid, {}, 0, 16)) {
      for (const Vec3& point : {a, b, 0.5 * (a + c), (a + b + c) / 3.0})
        least = min(least, nearest_on(surface, 0, pose.to_world(point)).distance);
    }
    const NearPoint near = deepest_of(near_points(body, pose, surface, max(least, 0.0) + 0.1));
    EXPECT_LT(near.gap, least + 1e-6);
    EXPECT_NEAR(nearest_on(solid, 0, pose, near.point).distance, 0, 1e-5);
    EXPECT_NEAR(nearest_on(surface, 0, near.point).distance, near.gap, 1e-9);
  }
}

TEST(CurvedShapes, AnEllipsoidRollsOnItsCurvature) {
  const BodyShape egg(EllipsoidShape{{3, 2, 1}});
  const NearPoints points = near_points(egg, {{0, 0, 1}}, PlaneShape{{0, 0, 1}}, 0.1);
  ASSERT_EQ(points.size(), 1);
  EXPECT_NEAR(points[0].radius, sqrt(9.0 * 4.0), 1e-12);
}

TEST(Masses, OfSolidsAreThoseOfFineMeshes) {
  Draws draws(4);
  for (int kind = 0; kind < kKinds; ++kind) {
    const Shape shape = random_shape(kind, draws);
    const Pose pose = random_pose(draws.within(1), draws);
    const MassDistribution exact = BodyPart(shape, pose).mass_distribution(),
                           meshed = BodyPart(mesh_like(shape, 96), pose).mass_distribution();
    EXPECT_NEAR(meshed.volume / exact.volume, 1, 3e-3) << kind;
    EXPECT_LT(length(meshed.centre - exact.centre), 1e-9) << kind;
    const Matrix3 error = meshed.inertia_per_mass - exact.inertia_per_mass;
    EXPECT_LT(sqrt(trace(error * error)), 2e-3 * trace(exact.inertia_per_mass)) << kind;
  }
}

TEST(Masses, TwoHalvesMakeAWhole) {
  const Shape half = BoxShape{{2, 0.5, 3}, false};
  const Quaternion turn = rotation_by({0, 0, kPi / 2});
  const MassDistribution halves =
      BodyShape({BodyPart(half, {{0.5, 0, 1}, turn}), BodyPart(half, {{1.5, 0, 1}, turn})})
          .mass_distribution();
  EXPECT_NEAR(halves.volume, 48, 1e-12);
  EXPECT_LT(length(halves.centre - Vec3{1, 0, 1}), 1e-12);
  const Matrix3 error = halves.inertia_per_mass - (1.0 / 3) * diagonal({13, 10, 5});
  EXPECT_LT(trace(error * error), 1e-24);
}

TEST(Masses, OfAMeshDoNotDependOnHowItsTrianglesFace) {
  std::vector<Triangle> triangles = tessellate(BoxShape{{1, 1, 1}, false}, {}, 0);
  const auto volume = [&] { return BodyPart(MeshShape{sorted_mesh(triangles)}).mass_distribution().volume; };
  for (const Triangle& cavity : tessellate(BoxShape{{0.5, 0.5, 0.5}, false}, {}, 0))
    triangles.push_back(cavity);
  EXPECT_NEAR(volume(), 7, 1e-12);
  triangles.push_back(triangles[3]);
  EXPECT_NEAR(volume(), 7, 1e-12);
  for (std::size_t k = 0; k < triangles.size(); k += 3) std::swap(triangles[k][0], triangles[k][1]);
  EXPECT_NEAR(volume(), 7, 1e-12);
  triangles.erase(triangles.begin(), triangles.begin() + 2);
  EXPECT_EQ(volume(), 0);
}

TEST(MovingMeshes, MeetOtherShapesAsTheBoxesThatTheyShow) {
  Draws draws(5);
  for (int trial = 0; trial < 700; ++trial) {
    SCOPED_TRACE(trial);
    const int kind = trial % (kKinds + 1);
    const Shape box = random_shape(3, draws), other = random_shape(kind == kKinds ? 3 : kind, draws);
    const BodyShape solid(box), mesh(mesh_like(box)), b(other),
        b_as_met(kind == kKinds ? mesh_like(other) : other);
    const Pose of_b = random_pose({}, draws);
    Pose pose = random_pose(4.1 * normalized(draws.within(1)), draws);
    // Toward each other, until they overlap a little.
    const Vec3 away = normalized(pose.position);
    for (double stride = 2; stride > 1e-7; stride /= 2) {
      const Pose nearer{pose.position - stride * away, pose.rotation};
      if (deepest_of(near_points(solid, nearer, b, of_b, 0)).gap > -1e-4) pose = nearer;
    }
    EXPECT_NEAR(deepest_of(near_points(mesh, pose, b_as_met, of_b, 0.01)).gap, -1e-4, 3e-5);
    pose.position += 0.01 * away;
    EXPECT_GT(deepest_of(near_points(mesh, pose, b_as_met, of_b, 0.1)).gap, 0);
  }
}

TEST(MovingMeshes, EqualCubesStandOnFourCornersAndPassSideBySide) {
  const BodyShape cube(mesh_like(BoxShape{{1, 1, 1}, false}));
  for (const Vec3& place : {Vec3{0, 0, 2}, Vec3{0, 0, 1.9}, Vec3{0.05, 0, 1.999}, Vec3{0.01, 0.5, 1.999}}) {
    const NearPoints points = near_points(cube, {place}, cube, {}, 0.1);
    EXPECT_EQ(points.size(), 4);
    for (const NearPoint& point : points) {
      EXPECT_NEAR(point.gap, place.z - 2, 1e-12);
      EXPECT_NEAR(point.normal.z, 1, 1e-12);
    }
  }
  for (const NearPoint& point : near_points(cube, {{2, 0, 1.95}}, cube, {}, 0.1))
    EXPECT_NEAR(point.normal.x, 1, 1e-12);
}

TEST(MovingMeshes, AFineOneIsFoundDeepInAnother) {
  const BodyShape ball(mesh_like(SphereShape{1, false}, 120));
  const NearPoints points = near_points(ball, {{0.1, 0.2, 1.7}}, mesh_like(BoxShape{{2, 2, 1}, false}), 0);
  EXPECT_NEAR(deepest_of(points).gap, -0.3, 1e-9);
}

TEST(MovingMeshes, AFineOneStandsOnFewPoints) {
  const BodyShape drum(mesh_like(CylinderShape{1, 1, false}, 400));
  const NearPoints points = near_points(drum, {{0, 0, 1}}, PlaneShape{{0, 0, 1}}, 0.1);
  EXPECT_EQ(points.size(), 12);
  for (const NearPoint& point : points) EXPECT_NEAR(length(point.point), 1, 1e-12);
}

}  // namespace
}  // namespace trundle
