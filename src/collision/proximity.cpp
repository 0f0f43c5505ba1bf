#include "collision/proximity.hpp"

#include "collision/convex/near_points.hpp"
#include "collision/on_faces.hpp"
#include "collision/part_points.hpp"

namespace trundle {
namespace {

bool is_basic(const Collider& thing) { return thing.solid == nullptr || thing.solid->is_basic(); }

// A cylinder rolls on its side and on its rims, but not on an end.
double rolling_radius(const Collider& body, const Vec3& normal) {
  const auto* cylinder = std::get_if<CylinderShape>(&body.solid->shape());
  if (cylinder == nullptr) return 0;
  return square(dot(body.pose.direction_to_world({0, 0, 1}), normal)) < 1 - 1e-8 ? cylinder->radius : 0;
}

void add_near_sphere(const Vec3& centre, double radius, const Collider& other, double margin,
                     NearPoints& points) {
  if (!is_of_spheres(other.solid)) {
    const auto [foot, normal, distance] = nearest_on(other.solid->shape(), 0, other.pose, centre);
    if (distance < radius + margin)
      points.push_back(
          {centre - radius * normal, normal, distance - radius, radius, rolling_radius(other, normal)});
    return;
  }
  for_each_sphere(other, [&](const Vec3& other_centre, double other_radius) {
    const Vec3 offset = centre - other_centre;
    if (length_squared(offset) >= square(radius + other_radius + margin)) return;
    const double distance = length(offset);
    const Vec3 normal = distance > 0 ? offset / distance : Vec3{0, 0, 1};
    points.push_back(
        {centre - radius * normal, normal, distance - radius - other_radius, radius, other_radius});
  });
}

// From the sphere that holds one thing to the parts of another.
double least_gap_to_parts(const Collider& thing, const Collider& other) {
  if (other.solid == nullptr) return -kInfinity;
  const Vec3 centre = other.pose.to_local(thing.pose.position);
  double distance = kInfinity;
  for (const BodyPart& part : other.solid->parts()) {
    distance =
        min(distance, mesh_of(part.shape) != nullptr ? length(centre - part.centre) - part.radius
                                                     : nearest_on(part.shape, 0, part.pose, centre).distance);
  }
  return distance - thing.radius;
}

}  // namespace

void find_near_points(const Collider& a, const Collider& b, double margin, NearPoints& points) {
  points.clear();
  if (!is_basic(a) || !is_basic(b)) return find_points_of_parts(a, b, margin, points);
  if (is_of_spheres(a.solid)) {
    return for_each_sphere(
        a, [&](const Vec3& centre, double radius) { add_near_sphere(centre, radius, b, margin, points); });
  }
  if (is_of_spheres(b.solid)) {
    find_near_points(b, a, margin, points);
    for (NearPoint& point : points) point = seen_from_other(point);
    return;
  }
  const Convex first(a.solid->shape(), 0, a.pose), second(b.solid->shape(), 0, b.pose);
  const Leeway leeway{margin, kSlackShare * min(a.solid->contact_radius(), b.solid->contact_radius())};
  const std::optional<Penetration> parting = least_penetration(first, second, leeway);
  if (!parting) return;
  add_near_points(first, second, *parting, leeway, points);
  for (NearPoint& point : points) {
    point.radius = rolling_radius(a, point.normal);
    point.other_radius = rolling_radius(b, point.normal);
  }
}

void find_near_points(const Collider& a, std::span<const StandingFace> faces, double margin,
                      NearPoints& points) {
  points.clear();
  if (!is_basic(a)) return find_points_of_parts(a, faces, margin, points);
  if (!is_of_spheres(a.solid))
    return add_convex_on_faces({a.solid->shape(), 0, a.pose}, a.solid->contact_radius(), faces, margin,
                               points);
  for_each_sphere(a, [&](const Vec3& centre, double radius) {
    add_sphere_on_faces(centre, radius, faces, margin, points);
  });
}

double least_gap(const Collider& a, const Collider& b) {
  const Vec3 offset = a.pose.position - b.pose.position;
  double gap = length(offset) - a.radius - b.radius;
  if (!is_basic(a) || !is_basic(b)) return max(gap, max(least_gap_to_parts(a, b), least_gap_to_parts(b, a)));
  if (is_of_spheres(a.solid))
    return is_of_spheres(b.solid)
               ? gap
               : nearest_on(b.solid->shape(), 0, b.pose, a.pose.position).distance - a.radius;
  if (is_of_spheres(b.solid)) return least_gap(b, a);
  const Convex first(a.solid->shape(), 0, a.pose), second(b.solid->shape(), 0, b.pose);
  for (const Convex* side : {&first, &second}) {
    for (const Vec3& normal : side->face_normals())
      gap = max(gap, -depth_along(first, second, dot(normal, offset) < 0 ? -normal : normal));
  }
  return gap;
}

}  // namespace trundle
