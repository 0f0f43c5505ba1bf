#include "collision/convex/penetration.hpp"

#include <algorithm>

#include "collision/convex/closest.hpp"

namespace trundle {
namespace {

// Keeps the best of the axes that it is shown. A later one must be clearly better, so that faces that lie
// flat on each other keep one normal.
class Search {
 public:
  Search(const Convex& a, const Convex& b, const Leeway& leeway) : a_(a), b_(b), leeway_(leeway) {}

  [[nodiscard]] const Penetration& best() const { return best_; }
  [[nodiscard]] bool apart() const { return best_.depth <= -leeway_.margin; }

  void consider(const Vec3& axis) {
    constexpr double kClearlyLess = 0.98;
    const double size = length(axis);
    if (apart() || size < 1e-12) return;
    for (const Vec3& normal : {axis / size, axis / -size}) {
      const double depth = depth_along(a_, b_, normal);
      if (depth < min(kClearlyLess * best_.depth, best_.depth / kClearlyLess) - leeway_.slack)
        best_ = {normal, depth};
    }
  }

 private:
  const Convex &a_, &b_;
  Leeway leeway_;
  Penetration best_{{}, kInfinity};
};

struct Rim {
  Vec3 centre, axis;
  double radius;

  [[nodiscard]] Vec3 nearest(const Vec3& point) const {
    const Vec3 outward = tangential(point - centre, axis);
    const double size = length(outward);
    return centre + radius * (size > 0 ? outward / size : any_perpendicular(axis));
  }
};

std::array<Rim, 2> rims_of(const Convex& cylinder) {
  const Vec3 half = cylinder.half_length() * cylinder.axis();
  return {Rim{cylinder.centre() + half, cylinder.axis(), cylinder.radius()},
          Rim{cylinder.centre() - half, cylinder.axis(), cylinder.radius()}};
}

// The common normal of a rim and the line through `point`, where they come nearest; zero if the line lies in
// the rim's plane and crosses it. Seen along the line the rim is an ellipse, whose nearest point is the root
// of Eberly's equation (2011), here solved by Newton's method.
Vec3 common_normal(const Rim& rim, const Vec3& point, const Vec3& direction) {
  const Vec3 across = cross(rim.axis, direction);
  const Vec3 major = length_squared(across) > 1e-24 ? normalized(across) : any_perpendicular(direction);
  const Vec3 minor = cross(direction, major);
  const double x = dot(point - rim.centre, major) / rim.radius,
               y = dot(point - rim.centre, minor) / rim.radius;
  const double narrowness = abs(dot(rim.axis, direction)), spread = 1 - square(narrowness);
  double root = max(narrowness * abs(y), abs(x) - spread);
  if (root <= 0) return {};
  for (int round = 0; round < 30; ++round) {
    const double u = square(x / (root + spread)), v = square(narrowness * y / root);
    const double change = (sqrt(u + v) - 1) * (u + v) / (u / (root + spread) + v / root);
    root += change;
    if (change < 1e-12 * root) break;
  }
  return (x / (root + spread)) * major + (y / root) * minor;
}

void consider_rims_and_edges(const Convex& cylinder, const Convex& other, Search& search) {
  for (const Rim& rim : rims_of(cylinder)) {
    const auto consider_edge = [&](const Vec3& point, const Vec3& direction) {
      if (!search.apart()) search.consider(common_normal(rim, point, direction));
    };
    if (other.is_cylinder()) consider_edge(other.centre(), other.axis());
    for (std::size_t i = 0; i < other.corners().size(); ++i) {
      const Vec3& corner = other.corners()[i];
      if (other.kind() == Convex::Kind::kTriangle) {
        consider_edge(corner, other.edge_directions()[i]);
        continue;
      }
      for (const Vec3& direction : other.edge_directions()) {
        if (dot(corner - other.centre(), direction) > 0) consider_edge(corner, direction);
      }
    }
  }
}

// Follows the second rim to where it passes the first, taking it for its tangent at each round.
void consider_two_rims(const Rim& rim, const Rim& other, Vec3 point, Search& search) {
  Vec3 normal{};
  for (int round = 0; round < 8; ++round) {
    normal = common_normal(rim, point, cross(other.axis, point - other.centre) / other.radius);
    const Vec3 outward = tangential(normal, rim.axis);
    if (length_squared(outward) == 0) return;
    point = other.nearest(rim.centre + rim.radius * normalized(outward));
  }
  search.consider(normal);
}

void consider_rims(const Convex& a, const Convex& b, Search& search) {
  for (const Rim& rim : rims_of(a)) {
    for (const Rim& other : rims_of(b)) {
      if (search.apart() || length(rim.centre - other.centre) > 1.1 * (rim.radius + other.radius)) continue;
      std::array<double, Convex::kRimPoints> gaps{};
      for (std::size_t i = 0; i < gaps.size(); ++i) {
        const Vec3 point = other.centre + b.spoke(i);
        gaps[i] = length_squared(point - rim.nearest(point));
      }
      for (std::size_t i = 0; i < gaps.size(); ++i) {
        if (gaps[i] <= min(gaps[(i + 1) % gaps.size()], gaps[(i + gaps.size() - 1) % gaps.size()]))
          consider_two_rims(rim, other, other.centre + b.spoke(i), search);
      }
    }
  }
}

void consider_round_parts(const Convex& cylinder, const Convex& other, Search& search) {
  for (const Vec3& corner : other.corners()) {
    search.consider(tangential(corner - cylinder.centre(), cylinder.axis()) / cylinder.radius());
  }
  consider_rims_and_edges(cylinder, other, search);
}

}  // namespace

std::optional<Penetration> least_penetration(const Convex& a, const Convex& b, const Leeway& leeway) {
  if (a.is_curved() || b.is_curved()) return least_penetration_of_curved(a, b, leeway);
  Search search(a, b, leeway);
  for (const Vec3& normal : b.face_normals()) search.consider(normal);
  for (const Vec3& normal : a.face_normals()) search.consider(normal);
  if (search.apart()) return std::nullopt;
  for (const Vec3& first : a.edge_directions()) {
    for (const Vec3& second : b.edge_directions()) search.consider(cross(first, second));
  }
  // No way out is shorter than the depth of a point that one has within the other.
  const auto is_proven = [&](const Convex& one, const Convex& other, const Vec3& inward) {
    const double depth = search.best().depth;
    return -other.nearest(one.support(inward)).distance >= min(0.99 * depth, 1.01 * depth) - leeway.slack;
  };
  if ((a.is_cylinder() || b.is_cylinder()) && !search.apart() && !is_proven(a, b, -search.best().normal) &&
      !is_proven(b, a, search.best().normal)) {
    if (a.is_cylinder()) consider_round_parts(a, b, search);
    if (b.is_cylinder()) consider_round_parts(b, a, search);
    if (a.is_cylinder() && b.is_cylinder()) consider_rims(a, b, search);
  }
  if (search.apart()) return std::nullopt;
  return search.best();
}

}  // namespace trundle
