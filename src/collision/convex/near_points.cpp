#include "collision/convex/near_points.hpp"

#include <algorithm>

namespace trundle {
namespace {

// Keeps the points that are within the margin, and are not there yet.
struct Gatherer {
  const Penetration& parting;
  const Leeway& leeway;
  NearPoints& points;
  std::size_t first = points.size();
  double least_gap = kInfinity;

  void add(const Vec3& on_a, const Vec3& normal, double gap) {
    gap = max(gap, -parting.depth);
    const auto is_here = [&](const NearPoint& old) {
      return length_squared(old.point - on_a) <= square(10 * leeway.slack);
    };
    if (gap >= leeway.margin || std::ranges::any_of(std::span(points).subspan(first), is_here)) return;
    least_gap = min(least_gap, gap);
    points.push_back({on_a, normal, gap});
  }
};

// As `facing`, but a round end is the polygon within it.
Polygon inner_face(const Convex& shape, const Vec3& direction) {
  const Polygon outer = shape.facing(direction);
  if (!shape.has_rim() || outer.is_line()) return outer;
  const Vec3 middle = shape.centre() + shape.half_length() * outer.normal;
  Polygon inner(outer.normal);
  for (const Vec3& corner : outer.corners())
    inner.add(middle + std::cos(kPi / Convex::kRimPoints) * (corner - middle));
  return inner;
}

// The face that stands squarer to the normal does the clipping, since the other may be seen edge on.
void add_shared_corners(const Polygon& of_a, const Polygon& of_b, Gatherer& gatherer) {
  const Vec3& normal = gatherer.parting.normal;
  const bool b_clips =
      of_a.is_line() || (!of_b.is_line() && dot(of_b.normal, normal) >= -dot(of_a.normal, normal));
  const Polygon& window = b_clips ? of_b : of_a;
  const Vec3 outward = b_clips ? normal : -normal;
  const double squareness = dot(outward, window.normal);
  if (squareness < 0.1) return;
  Polygon shared = b_clips ? of_a : of_b;
  // A cylinder's side may lie just along an edge. A face that only borders on the window is beyond a seam.
  const double inset = shared.is_line() ? -gatherer.leeway.slack : gatherer.leeway.slack;
  Vec3 from = window.corners().back();
  for (const Vec3& to : window.corners()) {
    const Vec3 inward = normalized(cross(outward, to - from));
    shared.clip(from + inset * inward, inward);
    from = to;
  }
  for (const Vec3& corner : shared.corners()) {
    const double gap = dot(corner - from, window.normal) / squareness;
    gatherer.add(b_clips ? corner : corner + gap * normal, normal, gap);
  }
}

// Two cylinders' sides touch where they cross or, side by side, at the ends of the stretch that they share.
void add_sides(const Convex& a, const Convex& b, Gatherer& gatherer) {
  const Vec3 offset = b.centre() - a.centre();
  const double cosine = dot(a.axis(), b.axis()), middle = dot(offset, a.axis());
  const double low = max(-a.half_length(), middle - abs(cosine) * b.half_length()),
               high = min(a.half_length(), middle + abs(cosine) * b.half_length());
  if (low > high + gatherer.leeway.slack) return;
  const auto add_at = [&](double along) {
    const Vec3 on_axis = a.centre() + along * a.axis(), across = tangential(on_axis - b.centre(), b.axis());
    const double distance = length(across);
    if (dot(across, gatherer.parting.normal) <= 0.999 * distance) return;
    gatherer.add(on_axis - (a.radius() / distance) * across, across / distance,
                 distance - a.radius() - b.radius());
  };
  if (const double sine_squared = 1 - square(cosine); sine_squared > 1e-12) {
    const double crossing = (middle - cosine * dot(offset, b.axis())) / sine_squared;
    if (abs(crossing) < a.half_length() && abs(cosine * crossing - dot(offset, b.axis())) < b.half_length())
      add_at(crossing);
  }
  if (square(cosine) < 0.99) return;
  add_at(low);
  add_at(high);
}

// Round sides that lie along each other touch at the ends of the stretch that they share.
void add_line_ends(const Convex& a, const Polygon& of_a, const Convex& b, const Polygon& of_b,
                   Gatherer& gatherer) {
  const auto direction = [](const Polygon& line) {
    return normalized(line.corners()[1] - line.corners()[0]);
  };
  if (square(dot(direction(of_a), direction(of_b))) < 0.99) return;
  const Vec3& normal = gatherer.parting.normal;
  for (const Vec3& end : of_a.corners()) {
    if (const Nearest on_b = b.nearest(end); dot(on_b.normal, normal) > 0.999)
      gatherer.add(end, on_b.normal, on_b.distance);
  }
  for (const Vec3& end : of_b.corners()) {
    if (const Nearest on_a = a.nearest(end); dot(on_a.normal, normal) < -0.999)
      gatherer.add(on_a.point, -on_a.normal, on_a.distance);
  }
}

void add_points_of_curved(const Convex& a, const Convex& b, Gatherer& gatherer) {
  const auto& [normal, depth, is_least, place] = gatherer.parting;
  if (a.kind() != Convex::Kind::kEllipsoid && b.kind() != Convex::Kind::kEllipsoid) {
    const Polygon of_a = inner_face(a, -normal), of_b = inner_face(b, normal);
    of_a.is_line() && of_b.is_line() ? add_line_ends(a, of_a, b, of_b, gatherer)
                                     : add_shared_corners(of_a, of_b, gatherer);
  }
  if (is_least && gatherer.least_gap > gatherer.leeway.slack - depth) gatherer.add(place, normal, -depth);
}

}  // namespace

void add_near_points(const Convex& a, const Convex& b, const Penetration& parting, const Leeway& leeway,
                     NearPoints& points) {
  Gatherer gatherer{parting, leeway, points};
  const auto& [normal, depth, is_least, place] = parting;
  if (a.is_curved() || b.is_curved()) return add_points_of_curved(a, b, gatherer);
  const Polygon of_a = inner_face(a, -normal), of_b = inner_face(b, normal);
  of_a.is_line() && of_b.is_line() ? add_sides(a, b, gatherer) : add_shared_corners(of_a, of_b, gatherer);
  const auto has_nearest = [&](double share) {
    return gatherer.least_gap <= -depth + share * abs(depth) + leeway.slack;
  };
  if (has_nearest(0)) return;
  // A rim, or a corner beside one, touches between the polygon's corners.
  const Vec3 tip_of_a = a.support(-normal), tip_of_b = b.support(normal);
  if (a.is_cylinder() || b.is_cylinder()) {
    const double reach = 0.05 * abs(depth) + leeway.slack;
    if (abs(b.nearest(tip_of_a + depth * normal).distance) <= reach)
      return gatherer.add(tip_of_a, normal, -depth);
    if (is_least && abs(a.nearest(tip_of_b - depth * normal).distance) <= reach)
      return gatherer.add(tip_of_b - depth * normal, normal, -depth);
  }
  if (!is_least || depth <= 2 * leeway.slack || has_nearest(0.5)) return;
  // They overlap all the same. The place is where the two come nearest when they have been parted.
  const Vec3 shift = (1.01 * depth) * normal;
  Vec3 on_a = tip_of_a;
  for (int round = 0; round < 16; ++round) on_a = a.nearest(b.nearest(on_a + shift).point - shift).point;
  gatherer.add(on_a, normal, -depth);
}

}  // namespace trundle
