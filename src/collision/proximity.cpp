#include "collision/proximity.hpp"

#include "collision/convex/near_points.hpp"

namespace trundle {
namespace {

// Shares of the contact radius: lengths that count as equal, and steps that count as flush.
constexpr double kSlackShare = 1e-6, kFlushShare = 1e-5;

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

// A point that does not stand above the tangent plane of a nearer one is a seam, or hidden.
void add_sphere_on_faces(const Vec3& centre, double radius, std::span<const StandingFace> faces,
                         double margin, NearPoints& points) {
  const std::size_t first = points.size();
  for (std::uint32_t k = 0; k < faces.size(); ++k) {
    const auto [foot, normal, distance] = faces[k].nearest(centre);
    if (distance < radius + margin) points.push_back({foot, normal, distance - radius, radius, 0, k});
  }
  std::ranges::sort(std::span(points).subspan(first), {},
                    [](const NearPoint& point) { return std::pair(point.gap, point.face); });
  std::size_t kept = first;
  for (const NearPoint& point : std::span(points).subspan(first)) {
    const auto hides = [&](const NearPoint& nearer) {
      return dot(point.point - nearer.point, nearer.normal) <= 0.1 * kSlackShare * radius;
    };
    if (std::ranges::none_of(std::span(points).subspan(first, kept - first), hides)) points[kept++] = point;
  }
  points.resize(kept);
  for (NearPoint& point : std::span(points).subspan(first)) point.point = centre - radius * point.normal;
}

// A triangle or a solid near a body.
struct NearPiece {
  Convex shape;
  std::uint32_t face;
  Penetration parting;
};

// If a piece carries the body's lowest point on a face, the pieces that stay below that face continue it.
// Their edges are seams, and must not stop the body.
void level_with(const NearPiece& carrier, const Convex& body, const Leeway& leeway, double flush,
                std::span<NearPiece> pieces) {
  const Vec3 up = carrier.parting.normal;
  const auto is_up = [&](const Vec3& normal) { return abs(dot(normal, up)) > 1 - 1e-12; };
  const double level = carrier.shape.top(up) + flush;
  const auto needs_it = [&](const NearPiece& piece) {
    return dot(piece.parting.normal, up) < 1 - 1e-12 && piece.shape.top(up) <= level;
  };
  if (std::ranges::none_of(carrier.shape.face_normals(), is_up) || std::ranges::none_of(pieces, needs_it))
    return;
  thread_local NearPoints own;
  own.clear();
  add_near_points(body, carrier.shape, carrier.parting, leeway, own);
  if (own.empty() || std::ranges::min(own, {}, &NearPoint::gap).gap > flush - carrier.parting.depth) return;
  for (NearPiece& piece : pieces) {
    if (needs_it(piece)) piece.parting = {up, depth_along(body, piece.shape, up), false};
  }
}

void add_convex_on_faces(const Collider& a, std::span<const StandingFace> faces, double margin,
                         NearPoints& points) {
  const Convex body(a.solid->shape(), 0, a.pose);
  const Leeway leeway{margin, kSlackShare * a.solid->contact_radius()};
  const auto label_from = [&](std::size_t first, std::uint32_t face) {
    for (NearPoint& point : std::span(points).subspan(first)) {
      point.face = face;
      point.radius = rolling_radius(a, point.normal);
    }
  };
  thread_local std::vector<NearPiece> pieces;
  pieces.clear();
  for (std::uint32_t k = 0; k < faces.size(); ++k) {
    if (Convex::describes(*faces[k].shape)) {
      const Convex shape(*faces[k].shape, faces[k].index, faces[k].pose);
      if (const auto parting = least_penetration(body, shape, leeway)) pieces.push_back({shape, k, *parting});
      continue;
    }
    const std::size_t first = points.size();
    add_lowest_points(body, faces[k], margin, points);
    label_from(first, k);
  }
  for (const NearPiece& piece : pieces)
    level_with(piece, body, leeway, kFlushShare * a.solid->contact_radius(), pieces);
  for (const NearPiece& piece : pieces) {
    const std::size_t first = points.size();
    add_near_points(body, piece.shape, piece.parting, leeway, points);
    label_from(first, piece.face);
  }
}

}  // namespace

void find_near_points(const Collider& a, const Collider& b, double margin, NearPoints& points) {
  points.clear();
  if (is_of_spheres(a.solid)) {
    return for_each_sphere(
        a, [&](const Vec3& centre, double radius) { add_near_sphere(centre, radius, b, margin, points); });
  }
  if (is_of_spheres(b.solid)) {
    find_near_points(b, a, margin, points);
    for (NearPoint& point : points) {
      point = {point.point - point.gap * point.normal, -point.normal, point.gap, point.other_radius,
               point.radius};
    }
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
  if (!is_of_spheres(a.solid)) return add_convex_on_faces(a, faces, margin, points);
  for_each_sphere(a, [&](const Vec3& centre, double radius) {
    add_sphere_on_faces(centre, radius, faces, margin, points);
  });
}

double least_gap(const Collider& a, const Collider& b) {
  const Vec3 offset = a.pose.position - b.pose.position;
  double gap = length(offset) - a.radius - b.radius;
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
