#include "collision/convex/manifold_builder.hpp"

#include <algorithm>

namespace trundle {
namespace {

struct Flat {
  double x, y;
  std::size_t index;
};

double turn(const Flat& a, const Flat& b, const Flat& c) {
  return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

// The points as seen along `normal`, sorted, and without those that all but coincide with a deeper one.
void flatten(std::span<ContactPoint> points, const Vec3& normal, double nearness, std::vector<Flat>& flat) {
  std::ranges::sort(points, std::greater<>(), &ContactPoint::depth);
  const Vec3 u = any_perpendicular(normal), v = cross(normal, u);
  flat.clear();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Flat here{dot(points[i].point, u), dot(points[i].point, v), i};
    const auto coincides = [&](const Flat& there) {
      return abs(here.x - there.x) + abs(here.y - there.y) <= nearness;
    };
    if (std::ranges::none_of(flat, coincides)) flat.push_back(here);
  }
  std::ranges::sort(flat, {}, [](const Flat& point) { return std::pair(point.x, point.y); });
}

// Andrew's monotone chain (1979).
void find_hull(std::span<const Flat> sorted, std::vector<Flat>& hull) {
  hull.clear();
  for (const bool back : {false, true}) {
    const std::size_t base = hull.size();
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const Flat& next = sorted[back ? sorted.size() - 1 - i : i];
      while (hull.size() >= base + 2 && turn(hull[hull.size() - 2], hull.back(), next) <= 0) hull.pop_back();
      hull.push_back(next);
    }
    hull.pop_back();
  }
  if (hull.empty()) hull.push_back(sorted[0]);
}

double corner_weight(const Flat& before, const Flat& corner, const Flat& after) {
  const double ahead =
      (corner.x - before.x) * (after.x - corner.x) + (corner.y - before.y) * (after.y - corner.y);
  return ahead <= 0 ? 1 : std::atan2(turn(before, corner, after), ahead) / (kPi / 2);
}

// Where edges cross at a slant, a blunt corner may be all that touches. It is a whole contact all the same.
void make_up_to_one(std::span<ContactPoint> points) {
  if (points.empty()) return;
  double weighted_depth = 0;
  for (const ContactPoint& point : points) weighted_depth += point.weight * point.depth;
  ContactPoint& deepest = *std::ranges::max_element(points, {}, &ContactPoint::depth);
  deepest.weight += max(0.0, 1 - weighted_depth / deepest.depth);
}

// How much of the contact the rim of `cylinder` takes, which is the first shape of the parting.
double share_of_rim(const Convex& cylinder, const Convex& other, const Penetration& penetration) {
  if (!cylinder.is_cylinder()) return 0;
  const double cosine = abs(dot(cylinder.axis(), penetration.normal));
  if (square(cosine) < 0.5 && 2 * cylinder.half_length() * cosine <= penetration.depth) return 0;
  const double share =
      rim_share(cylinder.radius() * length(cross(cylinder.axis(), penetration.normal)), penetration.depth);
  if (share < kLeastWeight) return 0;
  // The lowest point of the rim may hang over the other's edge.
  const Vec3 parted = cylinder.support(-penetration.normal) + penetration.depth * penetration.normal;
  const double leeway =
      penetration.is_least ? penetration.depth + 1e-4 * cylinder.radius() : 0.01 * penetration.depth;
  return abs(other.nearest(parted).distance) <= leeway ? share : 0;
}

// The stretch of a cylinder's axis, from its centre, whose side lies over a face.
std::pair<double, double> stretch_over(const Convex& cylinder, const Polygon& face,
                                       const Penetration& penetration) {
  const Vec3 &axis = cylinder.axis(), &normal = penetration.normal;
  const Vec3 middle = cylinder.centre() + cylinder.spoke_toward(-normal);
  const double half = cylinder.half_length();
  // A side that runs along an edge touches it all along, if it strays by much less than the contact is wide.
  const double stray = penetration.is_least ? 0.3 * sqrt(2 * cylinder.radius() * penetration.depth) : 0;
  double low = kInfinity, high = -kInfinity;
  for (const Vec3& corner : face.corners()) {
    low = min(low, max(-half, dot(corner - middle, axis)));
    high = max(high, min(half, dot(corner - middle, axis)));
  }
  Vec3 from = face.corners().back();
  for (const Vec3& to : face.corners()) {
    const Vec3 inward = cross(normal, to - from);
    const double height = dot(middle - from, inward), slope = dot(axis, inward);
    from = to;
    if (height - half * abs(slope) >= -stray * length(inward)) continue;
    if (slope == 0) return {half, -half};
    if (slope > 0) low = max(low, -height / slope);
    if (slope < 0) high = min(high, -height / slope);
  }
  return {low, high};
}

}  // namespace

void ManifoldBuilder::clear() {
  outline_.clear();
  rims_.clear();
  whole_side_ = 0;
}

void ManifoldBuilder::add(const ManifoldBuilder& other) {
  outline_.insert(outline_.end(), other.outline_.begin(), other.outline_.end());
  if (rims_.empty()) rims_ = other.rims_;
  whole_side_ = max(whole_side_, other.whole_side_);
  if (!other.outline_.empty()) plane_normal_ = other.plane_normal_;
}

void ManifoldBuilder::add(const Convex& a, const Convex& b, const Penetration& penetration) {
  const double share = 1 - add_rim(a, b, penetration);
  if (share < kLeastWeight) return;
  const Polygon of_a = a.facing(-penetration.normal), of_b = b.facing(penetration.normal);
  if (!of_a.is_line() && !of_b.is_line()) return add_faces(of_a, of_b, penetration, share);
  plane_normal_ = penetration.normal;
  if (of_a.is_line()) return add_side(a, b, of_b, penetration, share);
  const std::size_t first = outline_.size();
  add_side(b, a, of_a, {-penetration.normal, penetration.depth, penetration.is_least}, share);
  for (ContactPoint& point : std::span(outline_).subspan(first)) {
    point.point -= point.depth * point.normal;
    point.normal = -point.normal;
  }
}

// Returns the rim's share.
double ManifoldBuilder::add_rim(const Convex& a, const Convex& b, const Penetration& penetration) {
  const auto [normal, depth, is_least, place] = penetration;
  const double of_a = share_of_rim(a, b, penetration), of_b = share_of_rim(b, a, {-normal, depth, is_least});
  if (max(of_a, of_b) == 0) return 0;
  rims_.push_back({of_a >= of_b ? a.support(-normal) + depth * normal : b.support(normal), normal, depth,
                   max(of_a, of_b)});
  return max(of_a, of_b);
}

// The face that stands squarer to the normal does the clipping, since the other may be seen edge on.
void ManifoldBuilder::add_faces(const Polygon& of_a, const Polygon& of_b, const Penetration& penetration,
                                double share) {
  const Vec3& normal = penetration.normal;
  const bool b_clips = dot(of_b.normal, normal) >= -dot(of_a.normal, normal);
  const Polygon& window = b_clips ? of_b : of_a;
  const Vec3 outward = b_clips ? normal : -normal;
  Polygon shared = b_clips ? of_a : of_b;
  Vec3 from = window.corners().back();
  for (const Vec3& to : window.corners()) {
    shared.clip(from, cross(outward, to - from));
    from = to;
  }
  plane_normal_ = of_b.normal;
  for (const Vec3& corner : shared.corners()) {
    const double depth = dot(from - corner, window.normal) / dot(outward, window.normal);
    outline_.push_back(
        {b_clips ? corner + depth * normal : corner, normal, min(depth, penetration.depth), share});
  }
}

// A cylinder's side touches as would two spheres on its axis, at the ends of the stretch that lies on the
// face.
void ManifoldBuilder::add_side(const Convex& cylinder, const Convex& other, const Polygon& face,
                               const Penetration& penetration, double share) {
  const auto touch_at = [&](double along) {
    along = std::clamp(along, -cylinder.half_length(), cylinder.half_length());
    const Nearest nearest = other.nearest(cylinder.centre() + along * cylinder.axis());
    return ContactPoint{nearest.point, nearest.normal,
                        min(cylinder.radius() - nearest.distance, penetration.depth), share};
  };
  whole_side_ = min(cylinder.radius(), cylinder.half_length());
  const auto [low, high] = stretch_over(cylinder, face, penetration);
  if (low > high && !penetration.is_least) return;
  const ContactPoint first = touch_at(low < high ? low : 0.5 * (low + high));
  const ContactPoint second = low < high ? touch_at(high) : first;
  if (penetration.is_least && max(first.depth, second.depth) < 0.5 * penetration.depth) {
    // Neither end is near the deepest place, which is then a corner.
    const ContactPoint corner =
        touch_at(dot(other.support(penetration.normal) - cylinder.centre(), cylinder.axis()));
    if (corner.depth > max(first.depth, second.depth)) return outline_.push_back(corner);
  }
  outline_.push_back(first);
  outline_.push_back(second);
}

const ContactPoint* ManifoldBuilder::deepest() const {
  const ContactPoint* deepest = nullptr;
  for (const auto* points : {&outline_, &rims_}) {
    for (const ContactPoint& point : *points) {
      if (point.depth > (deepest != nullptr ? deepest->depth : 0)) deepest = &point;
    }
  }
  return deepest;
}

void ManifoldBuilder::finish(Manifold& points) {
  const ContactPoint* const lowest = deepest();
  if (lowest == nullptr) return;
  const std::size_t first = points.size();
  points.insert(points.end(), rims_.begin(), rims_.end());
  if (outline_.empty()) return;
  thread_local std::vector<Flat> flat, hull;
  flatten(outline_, plane_normal_, 1e-7 * length(lowest->point), flat);
  find_hull(flat, hull);
  const double stretch = length(outline_[hull.back().index].point - outline_[hull[0].index].point);
  const double end_weight = hull.size() == 2 && stretch < whole_side_ ? 0.5 + 0.5 * stretch / whole_side_ : 1;
  for (std::size_t i = 0; i < hull.size(); ++i) {
    ContactPoint point = outline_[hull[i].index];
    if (point.depth <= 0) continue;
    point.weight *= end_weight * corner_weight(hull[(i + hull.size() - 1) % hull.size()], hull[i],
                                               hull[(i + 1) % hull.size()]);
    if (point.weight >= kLeastWeight) points.push_back(point);
  }
  make_up_to_one(std::span(points).subspan(first));
}

}  // namespace trundle
