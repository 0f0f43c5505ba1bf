#include "collision/convex/lowest_points.hpp"

#include <algorithm>

namespace trundle {
namespace {

// Below this slope a line lies level on a surface, and its ends carry it.
constexpr double kLevelSlope = 1e-9;

// Between a place that falls and one that rises, by the Illinois method.
template <class Slope>
double find_bottom(double low, double falling, double high, double rising, const Slope& slope_at) {
  double middle = low;
  for (int round = 0, last = 0; round < 40; ++round) {
    middle = (low * rising - high * falling) / (rising - falling);
    const double slope = slope_at(middle);
    if (abs(slope) < 1e-12) break;
    const int side = slope < 0 ? -1 : 1;
    (side < 0 ? low : high) = middle;
    (side < 0 ? falling : rising) = slope;
    if (side == last) (side < 0 ? rising : falling) *= 0.5;
    last = side;
  }
  return middle;
}

// Calls `visit(place)` for each bottom from 0 to `end` that a look at so many stretches shows.
template <class Slope, class Visit>
void for_each_bottom(double end, int stretches, const Slope& slope_at, const Visit& visit) {
  double from = 0, before = slope_at(0.0);
  for (int k = 1; k <= stretches; ++k) {
    const double to = end * k / stretches, after = slope_at(to);
    if (abs(after) <= kLevelSlope) continue;
    if (before < -kLevelSlope && after > 0) visit(find_bottom(from, before, to, after, slope_at));
    from = to;
    before = after;
  }
}

struct Sounding {
  const Convex& body;
  const StandingFace& face;
  double margin;
  NearPoints& points;
  std::size_t first = points.size();

  void add(const Vec3& point) const {
    const Nearest nearest = face.nearest(point);
    if (nearest.distance < margin) points.push_back({point, nearest.normal, nearest.distance});
  }

  // The lowest point of a ball.
  void add_ball(const Vec3& centre, double radius) const {
    const Nearest nearest = face.nearest(centre);
    if (nearest.distance < radius + margin)
      points.push_back({centre - radius * nearest.normal, nearest.normal, nearest.distance - radius});
  }

  void add_once(const Vec3& point, double nearness) const {
    const auto is_here = [&](const NearPoint& old) { return length(old.point - point) < nearness; };
    if (std::ranges::none_of(std::span(points).subspan(first), is_here)) add(point);
  }

  template <class Visit>
  void along_line(const Vec3& from, const Vec3& to, int stretches, const Visit& visit) const {
    const Vec3 direction = normalized(to - from);
    for_each_bottom(
        length(to - from), stretches,
        [&](double along) { return dot(face.nearest(from + along * direction).normal, direction); },
        [&](double along) { visit(from + along * direction); });
  }
};

void add_rim_points(const Sounding& sounding, const Vec3& middle, bool is_flat) {
  const Convex& body = sounding.body;
  const Nearest below = sounding.face.nearest(middle);
  if (below.distance > 1.5 * body.radius() + sounding.margin) return;
  const double tilt = length(cross(body.axis(), below.normal));
  const Vec3 u = tilt > 1e-7 ? body.spoke_toward(-below.normal) : body.spoke(0), v = cross(body.axis(), u);
  const auto spoke = [&](double angle) { return std::cos(angle) * u + std::sin(angle) * v; };
  // An end that is nearly flat may land on any part of its rim.
  const bool may_lie = tilt < 0.2;
  if (is_flat || may_lie) sounding.add(middle + u);
  for (std::size_t i = 1; i < Convex::kRimPoints && may_lie; ++i) {
    const Vec3 own = body.spoke(i);
    const double scale = 1 / square(body.radius());
    sounding.add(middle + (scale * dot(own, body.spoke(0))) * u + (scale * dot(own, body.spoke(3))) * v);
  }
  if (is_flat) return;
  constexpr double kStart = 3;  // Away from the likeliest bottom, at 0.
  for_each_bottom(
      2 * kPi, 2 * Convex::kRimPoints,
      [&](double angle) {
        const Vec3 own = spoke(kStart + angle);
        return dot(sounding.face.nearest(middle + own).normal, cross(body.axis(), own)) / body.radius();
      },
      [&](double angle) { sounding.add_once(middle + spoke(kStart + angle), 1e-6 * body.radius()); });
}

// From a bottom along `u`, goes down along `v` and `u` in turn. A ridge has no bottom along it.
void add_bump(const Sounding& sounding, Vec3 point, const Vec3& u, const Vec3& v) {
  for (int round = 0; round < 6; ++round) {
    const Vec3& stride = round % 2 == 0 ? v : u;
    bool is_found = false;
    sounding.along_line(point - stride, point + stride, 2, [&](const Vec3& bottom) {
      point = bottom;
      is_found = true;
    });
    if (!is_found) return;
  }
  if (sounding.body.nearest(point).distance < 1e-6 * length(u)) sounding.add_once(point, 0.1 * length(v));
}

// A hump of the height h has a foot at least sqrt(8 h R) wide, if no hollow has a radius under R. The search
// is so fine that what it misses is small against the body's thickness.
double spacing_under(const Convex& body, double hollow_radius) {
  constexpr double kLowestHump = 0.02;
  double thickness = 2 * body.radius();
  for (const Vec3& normal : body.face_normals())
    thickness = min(thickness, body.top(normal) + body.top(-normal));
  return min(hollow_radius, sqrt(8 * kLowestHump * thickness * hollow_radius));
}

int stretches_along(const Vec3& side, double spacing, double fewest) {
  return static_cast<int>(std::clamp(std::ceil(length(side) / spacing), fewest, 128.0));
}

// In the parallelogram with the sides `u` and `v` at `origin`, as far as the body covers it.
void add_bumps_within(const Sounding& sounding, const Vec3& origin, const Vec3& u, const Vec3& v,
                      double spacing) {
  const int columns = stretches_along(u, spacing, 4), rows = stretches_along(v, spacing, 4);
  for (int row = 0; row < rows; ++row) {
    const Vec3 from = origin + ((row + 0.5) / rows) * v;
    sounding.along_line(from, from + u, columns, [&](const Vec3& point) {
      add_bump(sounding, point, (1.0 / columns) * u, (1.0 / rows) * v);
    });
  }
}

// The ground's normal at a hump decides which line of a round side touches it.
void add_humps_under_side(const Sounding& sounding, const Polygon& line, double spacing) {
  const Convex& body = sounding.body;
  const Vec3 half = body.half_length() * body.axis();
  const int stretches = stretches_along(2.0 * half, spacing, 4);
  if (body.kind() != Convex::Kind::kCone) {
    return sounding.along_line(
        body.centre() - half, body.centre() + half, stretches, [&](const Vec3& on_axis) {
          if (!body.is_cylinder()) return sounding.add_ball(on_axis, body.radius());
          sounding.add(on_axis + body.spoke_toward(-sounding.face.nearest(on_axis).normal));
        });
  }
  sounding.along_line(line.corners()[0], line.corners()[1], stretches, [&](const Vec3& point) {
    // The side's normals at one distance from the tip all meet the axis in one place.
    const Vec3 across = tangential(point - body.centre(), body.axis());
    const Vec3 inner = point - (length_squared(across) / dot(across, line.normal)) * line.normal;
    const Vec3 spoke = body.spoke_toward(-sounding.face.nearest(inner).normal);
    sounding.add(point - across + (length(across) / body.radius()) * spoke);
  });
}

// Turns the direction in which the lowest point is sought until the face looks straight back, with the
// strides of Barzilai and Borwein (1988).
void add_bottom_of_ellipsoid(const Sounding& sounding, Vec3 down) {
  const Convex& body = sounding.body;
  Nearest below = sounding.face.nearest(body.support(down));
  double stride = 1;
  for (int round = 0; round < 60 && length_squared(below.normal + down) > 1e-20; ++round) {
    const Vec3 pull = -below.normal - down, next = normalized(down + stride * pull);
    const Nearest there = sounding.face.nearest(body.support(next));
    if (!(there.distance <= below.distance + 1e-13 * body.radius())) {
      stride *= 0.3;
      continue;
    }
    const double bend = dot(next - down, pull + there.normal + next);
    stride = min(bend > 0 ? length_squared(next - down) / bend : 2 * stride, 100.0);
    down = next;
    below = there;
  }
  sounding.add_once(body.support(down), 1e-3 * body.rounding());
}

// In a hollow, a long ellipsoid may touch near both its ends.
void add_bottoms_of_ellipsoid(const Sounding& sounding, bool is_flat) {
  const Convex& body = sounding.body;
  const Vec3 down = -sounding.face.nearest(body.centre()).normal;
  add_bottom_of_ellipsoid(sounding, down);
  for (std::size_t axis = 0; axis < 3 && !is_flat; ++axis) {
    for (const Vec3& end : {body.half_axis(axis), -body.half_axis(axis)}) {
      const Nearest below = sounding.face.nearest(body.centre() + end);
      if (below.distance < sounding.margin + 0.3 * length(end) && dot(below.normal, end) < 0)
        add_bottom_of_ellipsoid(sounding, normalized(end));
    }
  }
}

void add_humps(const Sounding& sounding, double spacing) {
  const Convex& body = sounding.body;
  const auto add_line = [&](const Vec3& from, const Vec3& to) {
    sounding.along_line(from, to, stretches_along(to - from, spacing, 4),
                        [&](const Vec3& point) { sounding.add(point); });
  };
  const Vec3 down = -sounding.face.nearest(body.centre()).normal;
  const Polygon face = body.facing(down);
  const auto corners = face.corners();
  if (face.is_line()) return add_humps_under_side(sounding, face, spacing);
  Vec3 origin = corners[0], u = corners[1] - origin, v = corners[3] - origin;
  if (body.has_rim()) {
    u = 2.0 * body.spoke(0);
    v = 2.0 * body.spoke(3);
    origin = body.centre() + body.half_length() * face.normal - 0.5 * (u + v);
  }
  for (const Vec3& corner : body.corners()) {
    for (const Vec3& direction : body.edge_directions()) {
      const double half = dot(corner - body.centre(), direction);
      const Vec3 middle = corner - half * direction;
      if (half > 0 && dot(middle - body.centre(), down) >= -sounding.margin)
        add_line(corner, middle - half * direction);
    }
  }
  add_bumps_within(sounding, origin, u, v, spacing);
}

}  // namespace

void add_lowest_points(const Convex& body, const StandingFace& face, double margin, NearPoints& points) {
  const auto* sphere = std::get_if<SphereShape>(face.shape);
  if (sphere != nullptr && !sphere->inside) {
    const Nearest nearest = body.nearest(face.pose.position);
    const double gap = nearest.distance - sphere->radius;
    if (gap < margin) points.push_back({nearest.point, -nearest.normal, gap});
    return;
  }
  const Sounding sounding{body, face, margin, points};
  for (const Vec3& corner : body.corners()) sounding.add(corner);
  const auto* ground = std::get_if<TerrainShape>(face.shape);
  const bool is_curved = ground != nullptr || sphere != nullptr ||
                         (std::holds_alternative<CylinderShape>(*face.shape) && face.index == 2);
  if (body.is_cylinder()) {
    for (const double end : {-body.half_length(), body.half_length()})
      add_rim_points(sounding, body.centre() + end * body.axis(), !is_curved);
  }
  if (body.kind() == Convex::Kind::kEllipsoid) return add_bottoms_of_ellipsoid(sounding, !is_curved);
  if (body.kind() == Convex::Kind::kCone) {
    sounding.add(body.centre() + body.half_axis(2));
    add_rim_points(sounding, body.centre() - body.half_axis(2), !is_curved);
  } else if (body.kind() == Convex::Kind::kCapsule) {
    for (const double end : {-1.0, 1.0})
      sounding.add_ball(body.centre() + end * body.half_axis(2), body.radius());
  }
  if (ground != nullptr) add_humps(sounding, spacing_under(body, ground->terrain->survey().hollow.radius));
}

void add_humps_under_triangle(const Convex& triangle, const StandingFace& ground, double margin,
                              NearPoints& points) {
  const Sounding sounding{triangle, ground, margin, points};
  const double spacing = std::get<TerrainShape>(*ground.shape).terrain->survey().hollow.radius;
  const auto corners = triangle.corners();
  // A bump within a small triangle shows as a bottom in two of its edges.
  int signs = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 &from = corners[i], &to = corners[(i + 1) % 3];
    const int stretches = stretches_along(to - from, 0.5 * spacing, 1);
    signs += stretches > 1 ? 2 : 0;
    sounding.along_line(from, to, stretches, [&](const Vec3& point) {
      ++signs;
      sounding.add(point);
    });
  }
  if (signs >= 2)
    add_bumps_within(sounding, corners[0], corners[1] - corners[0], corners[2] - corners[0], spacing);
}

}  // namespace trundle
