#include "collision/body_shape.hpp"

#include <algorithm>
#include <span>

namespace trundle {
namespace {

// The integrals of 1, of r and of r r^T over a volume.
struct Moments {
  double volume = 0;
  Vec3 first{};
  Matrix3 second;

  // `spread` is the mean of r r^T about the part's own centre.
  void add(double part, const Vec3& centre, const Matrix3& spread) {
    volume += part;
    first += part * centre;
    second = second + part * (outer(centre, centre) + spread);
  }
};

// Takes away what the spheres share within one upright column, as often as it was counted too often.
void remove_shared(std::span<const Quad<double>> spheres, double x, double y, double area, Moments& moments) {
  std::vector<std::pair<double, double>> chords;
  for (const auto& [centre, radius] : spheres) {
    const double squared = square(radius) - square(x - centre.x) - square(y - centre.y);
    if (squared > 0) chords.emplace_back(centre.z - sqrt(squared), centre.z + sqrt(squared));
  }
  std::ranges::sort(chords);
  double covered_to = -kInfinity;
  for (const auto& [low, high] : chords) {
    if (const double shared = min(high, covered_to) - low; shared > 0) {
      moments.add(-area * shared, {x, y, low + 0.5 * shared}, diagonal({0, 0, square(shared) / 12}));
    }
    covered_to = max(covered_to, high);
  }
}

// Exact for spheres that do not overlap. What they share is summed over columns, to about 1e-4 of the whole.
MassDistribution distribution_of(std::span<const Quad<double>> spheres) {
  constexpr int kColumns = 200;
  Moments moments;
  Bounds bounds;
  for (const auto& [centre, radius] : spheres) {
    moments.add(4.0 / 3 * kPi * radius * radius * radius, centre, diagonal(square(radius) / 5));
    bounds.include({centre - Vec3{radius, radius, radius}, centre + Vec3{radius, radius, radius}});
  }
  const Vec3 cell = bounds.size() / double{kColumns};
  for (int i = 0; i < kColumns; ++i) {
    for (int j = 0; j < kColumns; ++j) {
      remove_shared(spheres, bounds.low.x + (i + 0.5) * cell.x, bounds.low.y + (j + 0.5) * cell.y,
                    cell.x * cell.y, moments);
    }
  }
  const Vec3 centre = moments.first / moments.volume;
  const Matrix3 spread = (1 / moments.volume) * moments.second - outer(centre, centre);
  return {moments.volume, centre, diagonal(trace(spread)) - spread};
}

}  // namespace

BodyShape::BodyShape(const BoxShape& box)
    : shape_(box),
      radius_(length(box.half_size)),
      contact_radius_(std::min({box.half_size.x, box.half_size.y, box.half_size.z})) {}

BodyShape::BodyShape(const CylinderShape& cylinder)
    : shape_(cylinder),
      radius_(std::hypot(cylinder.radius, cylinder.half_length)),
      contact_radius_(min(cylinder.radius, cylinder.half_length)) {}

BodyShape::BodyShape(std::vector<Quad<double>> spheres) : spheres_(std::move(spheres)) {
  for (const auto& [centre, radius] : spheres_) {
    radius_ = max(radius_, length(centre) + radius);
    contact_radius_ = min(contact_radius_, radius);
  }
}

const char* BodyShape::kind() const {
  if (is_clump()) return "clump";
  return std::holds_alternative<BoxShape>(shape_) ? "box" : "cylinder";
}

std::vector<Vec3> BodyShape::extremities() const {
  std::vector<Vec3> points(spheres_.size());
  std::ranges::transform(spheres_, points.begin(), &Quad<double>::xyz);
  if (is_clump()) return points;
  const Vec3 half = bounds_of(shape_).high;
  const double inward = std::holds_alternative<BoxShape>(shape_) ? 1 : sqrt(0.5);
  for (const double x : {-inward, inward}) {
    for (const double y : {-inward, inward}) {
      for (const double z : {-1.0, 1.0}) points.push_back({x * half.x, y * half.y, z * half.z});
    }
  }
  return points;
}

MassDistribution BodyShape::mass_distribution() const {
  if (is_clump()) return distribution_of(spheres_);
  if (const auto* box = std::get_if<BoxShape>(&shape_)) {
    const auto [x, y, z] = box->half_size;
    return {8 * x * y * z, {}, (1.0 / 3) * diagonal({y * y + z * z, z * z + x * x, x * x + y * y})};
  }
  const auto& cylinder = std::get<CylinderShape>(shape_);
  const double r2 = square(cylinder.radius), across = r2 / 4 + square(cylinder.half_length) / 3;
  return {2 * kPi * r2 * cylinder.half_length, {}, diagonal({across, across, r2 / 2})};
}

}  // namespace trundle
