#include "collision/point_weights.hpp"

#include <algorithm>

#include "collision/convex/outline.hpp"

namespace trundle {
namespace {

// The least cosines between the normals of a patch, which may span a shallow crease, and of a flat one.
constexpr double kPatchCosine = 0.9, kEvenLoadCosine = 0.999;
// In contact radii: the distance of points that are one, and the height of a bump that counts in full.
constexpr double kSamePlace = 1e-3, kFullBump = 1e-3;
constexpr double kMostContacts = 5;  // A face's corners, and a bump.
constexpr double kLeastWeight = 1e-3;

Vec3 sunk_place(const BodyPoint& point) { return point.point - point.depth * point.normal; }

// Neighbouring faces each bring the points that they share. The deepest come first, and stay.
std::span<BodyPoint> without_repeats(std::span<BodyPoint> patch, double size) {
  std::size_t kept = 1;
  for (BodyPoint& point : patch.subspan(1)) {
    const auto is_here = [&](const BodyPoint& deeper) {
      return length_squared(sunk_place(deeper) - sunk_place(point)) < square(kSamePlace * size);
    };
    if (std::ranges::none_of(patch.first(kept), is_here)) std::swap(patch[kept++], point);
  }
  return patch.first(kept);
}

double corner_weight(const OutlineCorner& before, const OutlineCorner& corner, const OutlineCorner& after) {
  const double x1 = corner.x - before.x, y1 = corner.y - before.y;
  const double x2 = after.x - corner.x, y2 = after.y - corner.y;
  const double ahead = x1 * x2 + y1 * y2, aside = abs(x1 * y2 - y1 * x2);
  return ahead <= 1e-6 * aside ? 1 : std::atan2(aside, ahead) / (kPi / 2);
}

// A bump's height is taken over the plane that fits the depths round the outline best. It does not change as
// the body sinks or tilts, and so the force keeps its potential.
void weigh_bumps(std::span<BodyPoint> patch, std::span<const OutlineCorner> outline, double size) {
  const double share = 1.0 / static_cast<double>(outline.size());
  Vec3 middle{}, rise{};
  double depth = 0;
  for (const OutlineCorner& corner : outline) {
    middle += share * sunk_place(patch[corner.index]);
    depth += share * patch[corner.index].depth;
  }
  const Vec3 normal = patch[0].normal;
  const Vec3 u = normalized(tangential(sunk_place(patch[outline[0].index]) - middle, normal));
  const Vec3 v = cross(normal, u);
  const auto place = [&](const BodyPoint& point) {
    return Vec3{dot(sunk_place(point) - middle, u), dot(sunk_place(point) - middle, v), 0};
  };
  double xx = 0, xy = 0, yy = square(kSamePlace * kSamePlace * size);  // The outline may be a line.
  for (const OutlineCorner& corner : outline) {
    const Vec3 at = place(patch[corner.index]);
    xx += at.x * at.x;
    xy += at.x * at.y;
    yy += at.y * at.y;
    rise += (patch[corner.index].depth - depth) * at;
  }
  const Vec3 slope = Vec3{yy * rise.x - xy * rise.y, xx * rise.y - xy * rise.x, 0} / (xx * yy - xy * xy);
  for (BodyPoint& point : patch) {
    const double height = point.depth - depth - dot(slope, place(point));
    point.weight = max(point.weight, min(1.0, height / (kFullBump * size)));
  }
}

// Points that are within `size` of one another share one contact. Here and in the next function each counts
// by its depth, so that nothing jumps as it comes or goes.
void share_among_neighbours(std::span<BodyPoint> pressing, double size) {
  thread_local std::vector<double> totals;
  totals.clear();
  for (const BodyPoint& point : pressing) {
    double& total = totals.emplace_back();
    for (const BodyPoint& other : pressing) {
      const double nearness = 1 - length_squared(other.point - point.point) / square(size);
      if (nearness > 0) total += nearness * other.weight * min(1.0, other.depth / point.depth);
    }
  }
  for (std::size_t i = 0; i < pressing.size(); ++i) pressing[i].weight /= max(1.0, totals[i]);
}

// What is short of one contact goes to the deepest points.
void bound_total(std::span<BodyPoint> pressing) {
  const auto share = [&](const BodyPoint& point) { return point.depth / pressing[0].depth; };
  double total = 0, of_deepest = 0;
  for (const BodyPoint& point : pressing) {
    total += point.weight * share(point);
    of_deepest += square(square(share(point))) * share(point);
  }
  for (BodyPoint& point : pressing) {
    if (total < 1) point.weight += (1 - total) * square(square(share(point))) / of_deepest;
    if (total > kMostContacts) point.weight *= kMostContacts / total;
  }
}

// Of a patch that is flat, and is pressed all round its outline or else along a line.
double evenness_of(std::span<const BodyPoint> pressing) {
  thread_local std::vector<Vec3> places;
  places.clear();
  Vec3 middle{};
  double total = 0, lever = 0;
  for (const BodyPoint& point : pressing) {
    if (dot(point.normal, pressing[0].normal) < kEvenLoadCosine) return 1;
    places.push_back(point.point);
    middle += point.weight * point.point;
    total += point.weight;
  }
  for (const BodyPoint& point : pressing)
    lever += point.weight / total * length(point.point - middle / total);
  return lever > 0 ? min(1.0, mean_lever(outline_of(places, pressing[0].normal)) / lever) : 1;
}

// Its points are in the order of depth. Returns those that press, which come first.
std::span<BodyPoint> weigh_patch(std::span<BodyPoint> patch, double size) {
  if (patch.size() > 1 && patch[1].depth > 0) patch = without_repeats(patch, size);
  if (patch.size() == 1 || patch[1].depth <= 0) return patch.first(1);
  thread_local std::vector<Vec3> places;
  places.clear();
  for (BodyPoint& point : patch) {
    places.push_back(sunk_place(point));
    point.weight = 0;
  }
  const std::span<const OutlineCorner> outline = outline_of(places, patch[0].normal);
  const std::size_t count = outline.size();
  for (std::size_t i = 0; i < count; ++i) {
    patch[outline[i].index].weight =
        corner_weight(outline[(i + count - 1) % count], outline[i], outline[(i + 1) % count]);
  }
  if (std::ranges::any_of(patch, [](const BodyPoint& point) { return point.depth > 0 && point.weight < 1; }))
    weigh_bumps(patch, outline, size);
  patch = {patch.begin(), std::ranges::find_if(patch, [](const BodyPoint& at) { return at.depth <= 0; })};
  share_among_neighbours(patch, size);
  bound_total(patch);
  const auto is_slight = [](const BodyPoint& point) { return point.weight < kLeastWeight; };
  patch = {patch.begin(), std::remove_if(patch.begin(), patch.end(), is_slight)};
  const double evenness = patch.size() > 1 ? evenness_of(patch) : 1;
  for (BodyPoint& point : patch) point.evenness = evenness;
  return patch;
}

}  // namespace

void weigh_points(double size, std::uint16_t BodyPoint::* part, BodyPoints& points) {
  std::size_t kept = 0;
  std::uint32_t patches = 0;
  for (auto first = points.begin(); first != points.end(); ++patches) {
    const BodyPoint leader = *std::ranges::max_element(first, points.end(), {}, &BodyPoint::depth);
    if (leader.depth <= 0) break;
    const auto end = std::partition(first, points.end(), [&](const BodyPoint& point) {
      return point.*part == leader.*part && dot(point.normal, leader.normal) > kPatchCosine;
    });
    std::sort(first, end, [](const BodyPoint& a, const BodyPoint& b) { return a.depth > b.depth; });
    for (const BodyPoint& point : weigh_patch({first, end}, size)) (points[kept++] = point).patch = patches;
    first = end;
  }
  points.resize(kept);
}

}  // namespace trundle
