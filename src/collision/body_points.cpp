#include "collision/body_points.hpp"

#include <algorithm>

#include "collision/on_faces.hpp"
#include "collision/point_weights.hpp"
#include "collision/proximity.hpp"

namespace trundle {
namespace {

// In contact radii. Points so near belong to the outline already, so no weight jumps when they touch.
constexpr double kOutlineMargin = 0.25;

BodyPoint body_point(const NearPoint& near, double radius, double other_radius) {
  return {{near.point - near.gap * near.normal, near.normal, -near.gap, 1, radius, other_radius, near.face},
          near.radius,
          near.other_radius,
          near.part,
          near.other_part};
}

// A clump's spheres meet surfaces as grains do.
void add_spheres_on_faces(const Collider& a, const Faces& faces, BodyPoints& points) {
  thread_local Manifold of_sphere;
  for_each_sphere({a.solid, a.radius, {{}, a.pose.rotation}}, [&](const Vec3& offset, double radius) {
    of_sphere.clear();
    collide(a.pose.position + offset, radius, faces, of_sphere);
    for (const ContactPoint& point : of_sphere) points.emplace_back(BodyPoint{point, radius}).offset = offset;
  });
}

// Triangles or solids that carry a body's whole footing in one plane are that plane to it, to the last bit.
// They would otherwise add the points at which their seams cross it.
void stand_on_plane(const Collider& body, std::span<const StandingFace> faces, double margin,
                    NearPoints& near) {
  thread_local NearPoints on_plane;
  if (near.empty()) return;
  const NearPoint deepest = std::ranges::min(near, {}, &NearPoint::gap);
  if (deepest.gap >= 0 || !Convex::describes(*faces[deepest.face].shape)) return;
  const auto foot_of = [](const NearPoint& point) { return point.point - point.gap * point.normal; };
  const double flush = kFlushShare * body.solid->contact_radius();
  const Vec3 origin = faces[deepest.face].nearest(foot_of(deepest)).point;
  const auto is_in_plane = [&](const NearPoint& point) {
    return point.gap >= 0 || (dot(point.normal, deepest.normal) > kSameWay &&
                              abs(dot(foot_of(point) - origin, deepest.normal)) <= flush);
  };
  if (!std::ranges::all_of(near, is_in_plane)) return;
  const Shape plane = PlaneShape{deepest.normal};
  const StandingFace ground{&plane, 0, {origin}};
  find_near_points(body, {&ground, 1}, margin, on_plane);
  for (NearPoint& point : on_plane) {
    const auto carries = [&](const StandingFace& face) {
      return abs(face.nearest(foot_of(point)).distance) <= flush;
    };
    point.face = deepest.face;
    if (point.gap >= 0 || carries(faces[point.face])) continue;
    point.face = static_cast<std::uint32_t>(std::ranges::find_if(faces, carries) - faces.begin());
    if (point.face == faces.size()) return;
  }
  if (!on_plane.empty() && std::ranges::min(on_plane, {}, &NearPoint::gap).gap <= deepest.gap + flush)
    std::swap(near, on_plane);
}

}  // namespace

void find_body_points(const Collider& a, const Collider& b, bool arrived, BodyPoints& points) {
  thread_local NearPoints near;
  const Vec3& centre = a.pose.position;
  const bool a_is_round = is_of_spheres(a.solid), b_is_round = is_of_spheres(b.solid);
  const double size =
      a_is_round || b_is_round ? 0 : min(a.solid->contact_radius(), b.solid->contact_radius());
  find_near_points({a.solid, a.radius, {{}, a.pose.rotation}},
                   {b.solid, b.radius, {b.pose.position - centre, b.pose.rotation}},
                   arrived ? 0 : kOutlineMargin * size, near);
  points.clear();
  for (const NearPoint& point : near) {
    if (size > 0) {
      points.push_back(body_point(point, a.solid->contact_radius(), b.solid->contact_radius()));
    } else if (point.gap < 0) {
      points.push_back(body_point(point, a_is_round ? point.radius : kFlatRadius,
                                  b_is_round ? point.other_radius : kFlatRadius));
    }
  }
  // The larger is the ground, whose parts may be flush with one another.
  if (size > 0) weigh_points(size, a.radius <= b.radius ? &BodyPoint::part : &BodyPoint::other_part, points);
  for (BodyPoint& point : points) point.point += centre;
}

void find_body_points(const Collider& a, const Faces& faces, bool arrived, BodyPoints& points) {
  points.clear();
  if (is_of_spheres(a.solid)) return add_spheres_on_faces(a, faces, points);
  thread_local NearPoints near;
  thread_local std::vector<StandingFace> standing;
  const Vec3& centre = a.pose.position;
  const double size = a.solid->contact_radius();
  standing.clear();
  for (const auto& [surface, index, shift] : faces.faces) {
    const Pose& pose = faces.placed[surface].pose;
    standing.push_back({&faces.shapes[surface], index, {pose.position - shift - centre, pose.rotation}});
  }
  const Collider body{a.solid, a.radius, {{}, a.pose.rotation}};
  find_near_points(body, standing, arrived ? 0 : kOutlineMargin * size, near);
  stand_on_plane(body, standing, kOutlineMargin * size, near);
  for (const NearPoint& point : near) points.push_back(body_point(point, size, 0));
  weigh_points(size, &BodyPoint::part, points);
  for (BodyPoint& point : points) {
    point.offset = point.point + (size - point.depth) * point.normal;
    point.point += centre;
  }
}

}  // namespace trundle
