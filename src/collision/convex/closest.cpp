// The method of Gilbert, Johnson and Keerthi (1988) finds how near two convex shapes come, but not how deeply
// they overlap. So it works on their cores, or on shapes that have been moved a little apart.
#include "collision/convex/closest.hpp"

#include <algorithm>

namespace trundle {
namespace {

// A point of the first shape less one of the second.
struct Difference {
  Vec3 apart, on_a;
};

// Up to three differences, and their mixture that is nearest to the origin.
struct Simplex {
  std::array<Difference, 3> corners;
  std::size_t count;
  Difference nearest;

  void consider(const Simplex& other) {
    if (length_squared(other.nearest.apart) < length_squared(nearest.apart)) *this = other;
  }

  void consider_edge(const Difference& a, const Difference& b) {
    const Vec3 edge = b.apart - a.apart;
    const double share = -dot(a.apart, edge) / length_squared(edge);
    if (!(share > 0 && share < 1)) return;
    consider({{a, b},
              2,
              {tangential(a.apart + share * edge, normalized(edge)), a.on_a + share * (b.on_a - a.on_a)}});
  }

  void consider_triangle(const Difference& a, const Difference& b, const Difference& c) {
    const Vec3 u = b.apart - a.apart, v = c.apart - a.apart, normal = cross(u, v);
    const double area_squared = length_squared(normal);
    if (area_squared <= 1e-20 * length_squared(u) * length_squared(v)) return;
    const double of_b = dot(cross(v, a.apart), normal) / area_squared,
                 of_c = dot(cross(a.apart, u), normal) / area_squared;
    if (!(of_b > 0 && of_c > 0 && of_b + of_c < 1)) return;
    consider({{a, b, c},
              3,
              {(dot(a.apart, normal) / area_squared) * normal,
               a.on_a + of_b * (b.on_a - a.on_a) + of_c * (c.on_a - a.on_a)}});
  }

  [[nodiscard]] Simplex with(const Difference& added) const {
    Simplex next{{added}, 1, added};
    for (std::size_t i = 0; i < count; ++i) {
      next.consider_edge(added, corners[i]);
      for (std::size_t j = 0; j < i; ++j) next.consider_triangle(added, corners[i], corners[j]);
    }
    return next;
  }

  [[nodiscard]] bool holds_origin_with(const Vec3& d) const {
    const Vec3 &a = corners[0].apart, &b = corners[1].apart, &c = corners[2].apart;
    const double whole = -dot(a, cross(b, c));
    return count == 3 && whole * dot(d, cross(b, c)) > 0 && whole * dot(a, cross(d, c)) > 0 &&
           whole * dot(a, cross(b, d)) > 0;
  }
};

// A shape without its rounding. A curved one may also be shrunk about a point within it.
Vec3 core_support(const Convex& shape, const Vec3& direction, double scale) {
  const Vec3 point = shape.support(direction) - shape.rounding() * direction;
  return scale == 1 || !shape.is_curved() ? point : shape.centre() + scale * (point - shape.centre());
}

struct Clearance {
  Vec3 normal, on_a;
  double distance;  // 0 if they overlap.
};

struct CorePair {
  const Convex &a, &b;
  double size;

  // With the first core moved by `shift`. The search ends early if they are further apart than `enough`.
  [[nodiscard]] Clearance clearance(const Vec3& guess, const Vec3& shift, double scale, double enough) const {
    const auto difference = [&](const Vec3& normal) {
      const Vec3 on_a = core_support(a, -normal, scale);
      return Difference{on_a + shift - core_support(b, normal, scale), on_a};
    };
    const Difference start = difference(guess);
    Simplex simplex{{start}, 1, start};
    Clearance best{guess, start.on_a, dot(start.apart, guess)};
    for (int round = 0; round < 80 && best.distance < enough; ++round) {
      const double distance = length(simplex.nearest.apart);
      if (distance < 1e-9 * size) return {best.normal, best.on_a, 0};
      const Vec3 normal = simplex.nearest.apart / distance;
      const Difference added = difference(normal);
      const double least = dot(added.apart, normal);
      if (least > best.distance) best = {normal, {}, least};
      best.on_a = simplex.nearest.on_a;
      if (distance - best.distance <= 1e-14 * size) break;
      if (least < 0 && simplex.holds_origin_with(added.apart)) return {best.normal, best.on_a, 0};
      const Simplex next = simplex.with(added);
      if (length_squared(next.nearest.apart) >= length_squared(simplex.nearest.apart)) break;
      simplex = next;
    }
    return {best.normal, best.on_a, max(best.distance, 0.0)};
  }

  // For cores that touch or overlap. Each round parts them along the last normal, and finds one that is no
  // deeper.
  [[nodiscard]] Clearance descend(Vec3 normal) const {
    for (const double scale : {0.998, 0.95, 0.5, 0.1}) {
      const Clearance shrunk = clearance(normal, {}, scale, kInfinity);
      if (shrunk.distance == 0) continue;
      normal = shrunk.normal;
      break;
    }
    Clearance found{normal, {}, 0};
    for (int round = 0; round < 16; ++round) {
      const double depth = depth_along(a, b, found.normal) - a.rounding() - b.rounding();
      found = clearance(found.normal, (depth + kApart * size) * found.normal, 1, kInfinity);
      if (found.distance - kApart * size <= 1e-12 * size) break;
    }
    return found;
  }

  // Nearer cores give too rough a normal.
  static constexpr double kApart = 1e-3;
};

// True if no other way parts them better than lifting `own` by `depth`.
bool is_tip_over_face(const Convex& own, const Vec3& tip, const Convex& other, const Vec3& up, double depth,
                      double size) {
  const Nearest below = other.nearest(tip + (depth + size) * up);
  if (length_squared(below.normal - up) > 1e-18 || abs(below.distance - size) > 1e-9 * size) return false;
  if (depth <= 1e-9 * size) return true;
  if (other.kind() != Convex::Kind::kTriangle) return -other.nearest(tip).distance >= 0.99 * depth;
  return depth < 1e-3 * size && own.nearest(below.point).distance <= 0;
}

}  // namespace

std::optional<Penetration> least_penetration_of_curved(const Convex& a, const Convex& b,
                                                       const Leeway& leeway) {
  const double size = min(a.is_curved() ? a.radius() : kInfinity, b.is_curved() ? b.radius() : kInfinity);
  const Vec3 offset = a.centre() - b.centre();
  Penetration flat{offset == Vec3{} ? Vec3{0, 0, 1} : normalized(offset), kInfinity};
  for (const Convex* side : {&b, &a}) {
    for (const Vec3& axis : side->face_normals()) {
      for (const Vec3& normal : {axis, -axis}) {
        if (const double depth = depth_along(a, b, normal); depth < flat.depth) flat = {normal, depth};
      }
    }
  }
  if (flat.depth == kInfinity) flat.depth = depth_along(a, b, flat.normal);
  if (flat.depth <= -leeway.margin) return std::nullopt;
  // Most often the lowest point of one stands over a flat face of the other.
  if (const Vec3 tip = a.support(-flat.normal); is_tip_over_face(a, tip, b, flat.normal, flat.depth, size))
    return Penetration{flat.normal, flat.depth, true, tip};
  if (const Vec3 tip = b.support(flat.normal); is_tip_over_face(b, tip, a, -flat.normal, flat.depth, size))
    return Penetration{flat.normal, flat.depth, true, tip - flat.depth * flat.normal};
  const CorePair cores{a, b, size};
  Clearance found =
      cores.clearance(flat.normal, {}, 1, leeway.margin + a.rounding() + b.rounding() + 1e-3 * size);
  if (found.distance < 0.5 * CorePair::kApart * size) found = cores.descend(flat.normal);
  Penetration best{found.normal, depth_along(a, b, found.normal)};
  if (best.depth <= -leeway.margin) return std::nullopt;
  if (flat.depth <= best.depth + 1e-10 * size) best = flat;
  best.point = a.kind() == Convex::Kind::kEllipsoid   ? a.support(-best.normal)
               : b.kind() == Convex::Kind::kEllipsoid ? b.support(best.normal) - best.depth * best.normal
                                                      : found.on_a - a.rounding() * best.normal;
  return best;
}

}  // namespace trundle
