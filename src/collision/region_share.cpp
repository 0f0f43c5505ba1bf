// How much of a sphere lies in a region.
#include <array>

#include "collision/region.hpp"

namespace trundle {
namespace {

// The share of a sphere behind a flat wall, for a centre that lies `depth` radii behind it.
double cap_share(double depth) {
  const double u = std::clamp(depth, -1.0, 1.0);
  return 0.5 + 0.25 * u * (3 - u * u);
}

// The volume of the unit sphere beyond x = a, y = b and z = c, none of which is below 0.
double volume_beyond(double a, double b, double c) {
  if (a * a + b * b + c * c >= 1) return 0;
  const auto term = [](double own, double first, double second) {
    const double chord = sqrt(1 - first * first - second * second);
    const double angle = std::atan2(first, sqrt(1 - own * own - first * first)) +
                         std::atan2(second, sqrt(1 - own * own - second * second)) - kPi / 2;
    return (first * second * chord - std::atan2(first * second, chord)) / 3 +
           own * (3 - own * own) * angle / 6;
  };
  return kPi / 6 - a * b * c + term(a, b, c) + term(b, c, a) + term(c, a, b);
}

// By the sphere's symmetry, a stretch of an axis is a sum of stretches that run from `start` outward.
struct HalfLine {
  double start, factor;
};
std::array<HalfLine, 3> half_lines(double low, double high) {
  if (low >= 0) return {{{low, 1}, {high, -1}, {1, 0}}};
  if (high <= 0) return {{{-high, 1}, {-low, -1}, {1, 0}}};
  return {{{0, 2}, {high, -1}, {-low, -1}}};
}

double share_in_box(const Bounds& box, const Vec3& centre, double radius) {
  const Vec3 low = (1 / radius) * (box.low - centre), high = (1 / radius) * (box.high - centre);
  double share = 1;
  int cuts = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (low[axis] <= -1 && high[axis] >= 1) continue;
    share *= cap_share(high[axis]) - cap_share(low[axis]);
    ++cuts;
  }
  if (cuts < 2 || share == 0) return share;
  double volume = 0;
  for (const HalfLine& x : half_lines(low.x, high.x)) {
    for (const HalfLine& y : half_lines(low.y, high.y)) {
      for (const HalfLine& z : half_lines(low.z, high.z))
        volume += x.factor * y.factor * z.factor * volume_beyond(x.start, y.start, z.start);
    }
  }
  return std::clamp(volume / (4 * kPi / 3), 0.0, 1.0);
}

// The region's size and the distance of its centre are in radii.
double share_in_sphere(double size, double distance) {
  if (distance >= size + 1) return 0;
  if (distance <= abs(size - 1)) return min(1.0, size * size * size);
  return square(size + 1 - distance) * (distance * (distance + 2 * (size + 1)) - 3 * square(size - 1)) /
         (16 * distance);
}

// The round wall takes its bend to the first order, so it must be wide.
std::optional<double> share_in_cylinder(const CylinderShape& cylinder, const Vec3& centre, double radius) {
  constexpr double kLeastRadii = 3;
  const double depth = (cylinder.radius - sqrt(square(centre.x) + square(centre.y))) / radius;
  const double between_ends = cap_share((cylinder.half_length - centre.z) / radius) -
                              cap_share((-cylinder.half_length - centre.z) / radius);
  if (abs(depth) >= 1 || between_ends == 0) return depth > 0 ? between_ends : 0;
  if (cylinder.radius < kLeastRadii * radius) return std::nullopt;
  const double bend = 3.0 / 32 * square(1 - depth * depth) * radius / cylinder.radius;
  return between_ends * max(0.0, cap_share(depth) - bend);
}

std::optional<double> share_in_mesh(const Mesh& mesh, const Vec3& centre, double radius) {
  constexpr double kFlatCosine = 0.98;
  double distance = radius;
  std::optional<Vec3> normal;
  bool is_flat = true;
  mesh.view().for_each_near(centre, radius, [&](std::uint32_t triangle) {
    const Nearest nearest = mesh.nearest(triangle, centre);
    const Vec3& own = mesh.view().normals[triangle];
    const Vec3 facing = dot(own, centre - nearest.point) < 0 ? -own : own;
    distance = min(distance, nearest.distance);
    is_flat = is_flat && dot(normal.value_or(facing), facing) > kFlatCosine;
    if (!normal) normal = facing;
  });
  if (!is_flat) return std::nullopt;
  return cap_share((mesh.side_of(centre) == Mesh::Side::kInside ? distance : -distance) / radius);
}

// Nothing where there is no closed form.
std::optional<double> share_in_shape(const Shape& shape, const Vec3& centre, double radius) {
  if (const auto* box = std::get_if<BoxShape>(&shape))
    return share_in_box({-box->half_size, box->half_size}, centre, radius);
  if (const auto* ball = std::get_if<SphereShape>(&shape))
    return share_in_sphere(ball->radius / radius, length(centre) / radius);
  if (const auto* cylinder = std::get_if<CylinderShape>(&shape))
    return share_in_cylinder(*cylinder, centre, radius);
  if (const auto* kind = std::get_if<MeshShape>(&shape)) return share_in_mesh(*kind->mesh, centre, radius);
  const double distance = nearest_on(shape, 0, centre).distance;
  return abs(distance) < radius ? std::nullopt : std::optional(distance < 0 ? 1.0 : 0.0);
}

}  // namespace

double Region::share_of(const Vec3& centre, double radius) const {
  if (radius == 0) return holds(centre) ? 1 : 0;
  const double in_cut = cut_ ? share_in_box(*cut_, centre, radius) : 1;
  if (!shape_ || in_cut == 0) return in_cut;
  const std::optional<double> in_shape = share_in_shape(*shape_, pose_.to_local(centre), radius);
  if (in_shape && (in_cut == 1 || *in_shape == 1 || *in_shape == 0)) return in_cut * *in_shape;

  static const auto points = [] {
    std::array<Vec3, 512> all;
    for (std::size_t k = 0; k < all.size(); ++k)
      all[k] = even_point({{}, {1, 1, 1}}, static_cast<int>(k) + 1);
    return all;
  }();
  const Vec3 corner{radius, radius, radius};
  const Bounds box{bounds_.clamp(centre - corner), bounds_.clamp(centre + corner)};
  const Vec3 size = box.size();
  double in_box = 0, inside = 0;
  for (const Vec3& unit : points) {
    const Vec3 point = box.low + Vec3{unit.x * size.x, unit.y * size.y, unit.z * size.z};
    if (length_squared(point - centre) > square(radius)) continue;
    ++in_box;
    inside += shape_holds(point, 0) ? 1 : 0;
  }
  return inside > 0 ? share_in_box(bounds_, centre, radius) * inside / in_box : 0;
}

}  // namespace trundle
