#include "collision/collide.hpp"

#include "collision/convex/footing.hpp"
#include "collision/convex/pieces.hpp"
#include "collision/proximity.hpp"

namespace trundle {
namespace {

ContactPoint seen_from_other_side(const ContactPoint& contact) {
  return {contact.point - contact.depth * contact.normal,
          -contact.normal,
          contact.depth,
          contact.weight,
          contact.other_radius,
          contact.radius};
}

void touch_with_sphere(const Vec3& centre, double radius, const Collider& other, Manifold& points) {
  if (!is_of_spheres(other.solid)) {
    const Nearest nearest = nearest_on(other.solid->shape(), 0, other.pose, centre);
    if (nearest.distance >= radius) return;
    return points.push_back(
        {nearest.point, nearest.normal, radius - nearest.distance, 1, radius, other.solid->contact_radius()});
  }
  if (length_squared(centre - other.pose.position) > square(radius + other.radius)) return;
  for_each_sphere(other, [&](const Vec3& other_centre, double other_radius) {
    const Vec3 offset = centre - other_centre;
    if (length_squared(offset) >= square(radius + other_radius)) return;
    const double distance = length(offset), depth = radius + other_radius - distance;
    const Vec3 normal = distance > 0 ? offset / distance : Vec3{0, 0, 1};
    if (depth > 0)
      points.push_back({other_centre + other_radius * normal, normal, depth, 1, radius, other_radius});
  });
}

// A face of a surface, where it stands.
struct PlacedFace {
  const Shape* shape;
  std::uint32_t index;
  Pose pose;
};

void touch_smooth_face(const Convex& body, const PlacedFace& face, Manifold& points) {
  const auto nearest_to = [&](const Vec3& point) {
    return nearest_on(*face.shape, face.index, face.pose, point);
  };
  if (const auto* plane = std::get_if<PlaneShape>(face.shape)) {
    return add_footing_on_plane(body, face.pose.position, face.pose.direction_to_world(plane->normal),
                                points);
  }
  const auto* sphere = std::get_if<SphereShape>(face.shape);
  if (sphere != nullptr && !sphere->inside) {
    const Nearest on_body = body.nearest(face.pose.position);
    const double depth = sphere->radius - on_body.distance;
    if (depth > 0) points.push_back({on_body.point - depth * on_body.normal, -on_body.normal, depth});
    return;
  }
  add_footing(body, nearest_to, points);
  const bool is_container = sphere != nullptr || std::holds_alternative<BoxShape>(*face.shape) ||
                            std::holds_alternative<CylinderShape>(*face.shape);
  if (!is_container) add_bumps(body, nearest_to, points);
}

// A box or a cylinder. The work is done with the origin at its centre.
void collide_convex(const Collider& body, const Faces& set, Manifold& points) {
  thread_local Pieces pieces;
  const Vec3& centre = body.pose.position;
  const Convex shape(body.solid->shape(), 0, {{}, body.pose.rotation});
  const double radius = body.solid->contact_radius();
  pieces.clear();
  for (std::uint32_t i = 0; i < set.faces.size(); ++i) {
    const auto& [surface, index, shift] = set.faces[i];
    const Pose& pose = set.placed[surface].pose;
    const PlacedFace face{&set.shapes[surface], index, {pose.position - shift - centre, pose.rotation}};
    if (Convex::describes(*face.shape)) {
      pieces.add(Convex(*face.shape, face.index, face.pose), i);
      continue;
    }
    const std::size_t first = points.size();
    touch_smooth_face(shape, face, points);
    for (ContactPoint& point : std::span(points).subspan(first)) point.face = i;
    share_weights(points, first, radius);
  }
  pieces.touch(shape, radius, points);
  for (ContactPoint& point : points) {
    point.radius = radius;
    point.offset = point.point + (radius - point.depth) * point.normal;
    point.point += centre;
  }
}

bool has_parts(const Collider& thing) { return thing.solid != nullptr && !thing.solid->is_basic(); }

double contact_radius_of(const Collider& thing) {
  return thing.solid != nullptr ? thing.solid->contact_radius() : thing.radius;
}

// A face counts as four contacts.
void add_overlaps(const NearPoints& near, double radius, double other_radius, Manifold& points) {
  const double weight = min(1.0, 4.0 / static_cast<double>(near.size()));
  for (const NearPoint& own : near) {
    points.push_back({own.point - own.gap * own.normal, own.normal, -own.gap, weight, radius, other_radius,
                      own.face, own.point + radius * own.normal});
  }
}

void collide_by_near_points(const Collider& body, const Faces& set, Manifold& points) {
  std::vector<StandingFace> standing;
  for (const auto& [surface, index, shift] : set.faces) {
    const Pose& pose = set.placed[surface].pose;
    standing.push_back(
        {&set.shapes[surface], index, {pose.position - shift - body.pose.position, pose.rotation}});
  }
  NearPoints near;
  find_near_points({body.solid, body.radius, {{}, body.pose.rotation}}, standing, 0, near);
  add_overlaps(near, body.solid->contact_radius(), 0, points);
  for (ContactPoint& point : points) point.point += body.pose.position;
}

}  // namespace

void collide(const Collider& a, const Collider& b, Manifold& manifold) {
  manifold.clear();
  if (has_parts(a) || has_parts(b)) {
    NearPoints near;
    find_near_points(a, b, 0, near);
    return add_overlaps(near, contact_radius_of(a), contact_radius_of(b), manifold);
  }
  if (is_of_spheres(a.solid)) {
    return for_each_sphere(
        a, [&](const Vec3& centre, double radius) { touch_with_sphere(centre, radius, b, manifold); });
  }
  if (is_of_spheres(b.solid)) {
    collide(b, a, manifold);
    for (ContactPoint& point : manifold) point = seen_from_other_side(point);
    return;
  }
  const Convex first(a.solid->shape(), 0, a.pose), second(b.solid->shape(), 0, b.pose);
  const std::optional<Penetration> penetration = least_penetration(first, second);
  if (!penetration) return;
  thread_local ManifoldBuilder builder;
  builder.clear();
  builder.add(first, second, *penetration);
  builder.finish(manifold);
  for (ContactPoint& point : manifold) {
    point.radius = a.solid->contact_radius();
    point.other_radius = b.solid->contact_radius();
  }
}

void collide(const Collider& a, const Faces& faces, Manifold& manifold) {
  manifold.clear();
  const Vec3& centre = a.pose.position;
  if (a.solid == nullptr) return collide(centre, a.radius, faces, manifold);
  const auto is_curved = [&](const Face& face) {
    const Shape& shape = faces.shapes[face.surface];
    return std::holds_alternative<CapsuleShape>(shape) || std::holds_alternative<ConeShape>(shape) ||
           std::holds_alternative<EllipsoidShape>(shape);
  };
  if (has_parts(a) || (!a.solid->is_clump() && std::ranges::any_of(faces.faces, is_curved)))
    return collide_by_near_points(a, faces, manifold);
  if (!a.solid->is_clump()) return collide_convex(a, faces, manifold);
  thread_local Manifold of_sphere;
  for_each_sphere({a.solid, a.radius, {{}, a.pose.rotation}}, [&](const Vec3& offset, double radius) {
    of_sphere.clear();
    collide(centre + offset, radius, faces, of_sphere);
    for (const ContactPoint& point : of_sphere) manifold.emplace_back(point).offset = offset;
  });
}

}  // namespace trundle
