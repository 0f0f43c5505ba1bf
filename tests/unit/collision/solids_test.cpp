#include <gtest/gtest.h>

#include "../../support/draws.hpp"
#include "collision/collide.hpp"
#include "collision/convex/convex.hpp"
#include "core/math/bisect.hpp"

namespace trundle {
namespace {

using Points = std::vector<ContactPoint>;

Collider at(const BodyShape& solid, const Vec3& position, const Vec3& turn = {}) {
  return {&solid, solid.radius(), {position, rotation_by(turn)}};
}

Points contacts(const Collider& a, const Collider& b) {
  Points points;
  collide(a, b, points);
  return points;
}

Points contacts(const Collider& body, const Shape& shape) {
  std::vector<Face> faces;
  faces.reserve(face_count(shape));
  for (std::uint32_t face = 0; face < face_count(shape); ++face) faces.push_back({0, face, {}});
  Points points;
  const PlacedSurface placed;
  collide(body, Faces{faces, &shape, &placed}, points);
  return points;
}

// The force and torque of linear springs of stiffness 1.
std::pair<Vec3, Vec3> push_of(const Points& points) {
  Vec3 force{}, torque{};
  for (const ContactPoint& point : points) {
    force += (point.weight * point.depth) * point.normal;
    torque += (point.weight * point.depth) * cross(point.point, point.normal);
  }
  return {force, torque};
}

double distance_to(const Collider& body, const Vec3& point) {
  return nearest_on(body.solid->shape(), 0, body.pose, point).distance;
}

BodyShape random_solid(bool is_box, Draws& draws) {
  const Vec3 half{draws.between(0.2, 1), draws.between(0.2, 1), draws.between(0.2, 1)};
  return is_box ? BodyShape(BoxShape{half, false}) : BodyShape(CylinderShape{half.x, half.z, false});
}

// By projecting on each in turn, which finds a common point if there is one.
double gap_between(const Collider& a, const Collider& b) {
  Vec3 point = a.pose.position;
  for (int round = 0; round < 200; ++round) {
    for (const Collider* body : {&b, &a}) {
      const Nearest nearest = nearest_on(body->solid->shape(), 0, body->pose, point);
      if (nearest.distance > 0) point = nearest.point;
    }
  }
  return distance_to(b, point);
}

// A fan of triangles at z = 0, out to the square of half-width `half`.
Shape fan(double half, const Vec3& hub) {
  const std::array<Vec3, 4> corners{
      Vec3{half, half, 0}, {-half, half, 0}, {-half, -half, 0}, {half, -half, 0}};
  std::vector<Triangle> triangles;
  for (std::size_t side = 0; side < 4; ++side) {
    const Vec3 from = corners[side], step = (corners[(side + 1) % 4] - from) / 3.0;
    for (const double i : {0, 1, 2}) triangles.push_back({hub, from + i * step, from + (i + 1) * step});
  }
  return MeshShape{std::make_shared<const Mesh>(triangles)};
}

TEST(Solids, TwoThatApproachTouchFirstAtOnePointOfBothAndWithNoDepth) {
  constexpr double kPush = 1e-4;
  Draws draws(1);
  for (int trial = 0; trial < 1200; ++trial) {
    SCOPED_TRACE(trial);
    const BodyShape first = random_solid(trial % 2 == 0, draws), second = random_solid(trial % 4 < 2, draws);
    const Vec3 way = normalized(draws.within(1)), turn = draws.within(3);
    const Collider b = at(second, {}, draws.within(3));
    const auto a = [&](double distance) { return at(first, distance * way, turn); };
    const double touching = bisect(0.1, 4, [&](double distance) { return contacts(a(distance), b).empty(); });
    EXPECT_GT(gap_between(a(touching + kPush), b), 0);
    const Points points = contacts(a(touching - kPush), b);
    ASSERT_FALSE(points.empty());
    // An edge on a cylinder's end is cut off by a polygon that is up to 3.6 % wider.
    const double astray = 30 * kPush + (trial % 4 == 0 ? 0 : 0.036);
    for (const ContactPoint& point : points) {
      EXPECT_LT(point.depth, 1.03 * kPush);
      EXPECT_LT(abs(distance_to(a(touching), point.point)), astray);
      EXPECT_LT(abs(distance_to(b, point.point)), astray);
    }
    const ContactPoint deepest = std::ranges::max(points, {}, &ContactPoint::depth);
    EXPECT_NEAR(deepest.depth, kPush * dot(deepest.normal, way), 0.05 * kPush);
  }
}

TEST(Solids, AFaceOnAFaceCountsAsFourContactsHoweverItIsTurned) {
  const BodyShape cube(BoxShape{{1, 1, 1}, false}), drum(CylinderShape{1, 1, false});
  for (const BodyShape* upper : {&cube, &drum}) {
    for (const BodyShape* lower : {&cube, &drum}) {
      for (const double angle : {0.0, 1e-9, 1e-4, 0.01, 0.3, kPi / 4}) {
        const auto [force, torque] =
            push_of(contacts(at(*upper, {0, 0, 2 - 1e-3}, {0, 0, angle}), at(*lower, {})));
        EXPECT_NEAR(force.z, 4e-3, 1e-5) << " at " << angle;
        EXPECT_LT(length(torque), 1e-5);
      }
    }
  }
}

TEST(Solids, ACylindersSideIsTwoContactsAlongAnotherAndOneAcrossIt) {
  const BodyShape pipe(CylinderShape{1, 3, false});
  const Vec3 beside{2 - 1e-3, 0, 0.5};
  EXPECT_NEAR(push_of(contacts(at(pipe, beside), at(pipe, {}))).first.x, 2e-3, 1e-12);
  EXPECT_NEAR(push_of(contacts(at(pipe, beside, {1, 0, 0}), at(pipe, {}))).first.x, 1e-3, 1e-12);
}

TEST(Solids, AFlatMeshPushesAsAPlaneDoes) {
  Draws draws(2);
  for (int trial = 0; trial < 600; ++trial) {
    SCOPED_TRACE(trial);
    const BodyShape solid = random_solid(trial % 2 == 0, draws);
    const double tilt = std::array{0.0, 1e-4, 1.0}[trial % 3];
    Collider body = at(solid, {}, tilt * draws.within(2) + Vec3{trial % 5 == 0 ? kPi / 2 : 0, 0, 0});
    const Convex shape(solid.shape(), 0, body.pose);
    body.pose.position.z = shape.top({0, 0, -1}) - 1e-3;
    const Vec3 hub = tangential(shape.support({0, 0, -1}) + draws.within(2e-3), {0, 0, 1});
    const auto on_mesh = push_of(contacts(body, fan(5, hub))),
               on_plane = push_of(contacts(body, PlaneShape{{0, 0, 1}}));
    EXPECT_LT(length(on_mesh.first - on_plane.first), 1e-12);
    EXPECT_LT(length(on_mesh.second - on_plane.second), 1e-12);
  }
}

TEST(Solids, AMeshThatABoxOverhangsPushesAsASolidOfItsOutlineDoes) {
  Draws draws(3);
  const BodyShape slab(BoxShape{{1.5, 1.2, 0.5}, false}), table(BoxShape{{1, 1, 1}, false});
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const Vec3 aside = tangential(draws.within(0.9), {0, 0, 1}),
               hub = tangential(draws.within(0.9), {0, 0, 1});
    const Collider body =
        at(slab, aside + Vec3{0, 0, 0.499}, draws.within(1e-4) + Vec3{0, 0, draws.between(-0.1, 0.1)});
    const auto on_mesh = push_of(contacts(body, fan(1, hub))),
               on_table = push_of(contacts(body, at(table, {0, 0, -1})));
    EXPECT_LT(length(on_mesh.first - on_table.first), 2e-5);
    EXPECT_LT(length(on_mesh.second - on_table.second), 2e-5);
  }
}

TEST(Solids, AClumpCountsWhatItsSpheresShareOnce) {
  // Two unit spheres a radius apart share a lens of 5 pi / 12; a third lies wholly within one.
  const MassDistribution two =
      BodyShape({{{0, 0, 0}, 1}, {{1, 0, 0}, 1}, {{0.1, 0.2, 0}, 0.5}}).mass_distribution();
  EXPECT_NEAR(two.volume, kPi * (8.0 / 3 - 5.0 / 12), 1e-3);
  EXPECT_LT(length(two.centre - Vec3{0.5, 0, 0}), 1e-4);
  // Each sphere up to the plane between them has pi/2 times the integral of (1 - x^2)^2 from -1 to 1/2.
  EXPECT_NEAR(two.inertia_per_mass.x.x * two.volume, kPi * (8.0 / 15 + 0.5 - 1.0 / 12 + 1.0 / 160), 1e-3);
}

}  // namespace
}  // namespace trundle
