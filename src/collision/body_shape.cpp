#include "collision/body_shape.hpp"

#include <algorithm>
#include <iterator>
#include <span>

namespace trundle {
namespace {

// Takes away what the spheres share within one upright column, as often as it was counted too often.
void remove_shared(std::span<const Quad<double>> spheres, double x, double y, double area,
                   VolumeMoments& moments) {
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
  VolumeMoments moments;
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
  return moments.distribution();
}

// The corners of a part's bounds, drawn in to where something round has its rims.
std::vector<Vec3> extremities_of(const BodyPart& part) {
  if (std::holds_alternative<SphereShape>(part.shape)) return {part.centre};
  const Bounds bounds = bounds_of(part.shape);
  const Vec3 half = 0.5 * bounds.size(), middle = bounds.low + half;
  const bool is_round = !std::holds_alternative<BoxShape>(part.shape) && mesh_of(part.shape) == nullptr;
  const double inward = is_round ? sqrt(0.5) : 1;
  std::vector<Vec3> points;
  for (const double x : {-inward, inward}) {
    for (const double y : {-inward, inward}) {
      for (const double z : {-1.0, 1.0})
        points.push_back(part.pose.to_world(middle + Vec3{x * half.x, y * half.y, z * half.z}));
    }
  }
  return points;
}

double reach_from_origin(const BodyPart& part) {
  const auto* mesh = std::get_if<MeshShape>(&part.shape);
  if (mesh == nullptr && !std::holds_alternative<BoxShape>(part.shape))
    return length(part.centre) + part.radius;
  double reach = 0;
  if (mesh == nullptr) {
    for (const Vec3& corner : extremities_of(part)) reach = max(reach, length(corner));
  } else {
    for (const Vec3& corner : mesh->mesh->hull()) reach = max(reach, length(part.pose.to_world(corner)));
  }
  return reach;
}

}  // namespace

BodyShape::BodyShape(std::vector<BodyPart> parts) : parts_(std::move(parts)) {
  for (const BodyPart& part : parts_) {
    radius_ = max(radius_, reach_from_origin(part));
    contact_radius_ = max(contact_radius_, part.contact_radius);
  }
  const BodyPart& first = parts_[0];
  if (parts_.size() == 1 && first.pose.position == Vec3{} && !first.pose.is_turned()) shape_ = first.shape;
  is_basic_ = std::holds_alternative<BoxShape>(shape_) || std::holds_alternative<CylinderShape>(shape_);
}

BodyShape::BodyShape(std::vector<Quad<double>> spheres)
    : spheres_(std::move(spheres)), contact_radius_(kInfinity) {
  for (const auto& [centre, radius] : spheres_) {
    parts_.emplace_back(SphereShape{radius, false}, Pose{centre});
    radius_ = max(radius_, length(centre) + radius);
    contact_radius_ = min(contact_radius_, radius);
  }
}

std::vector<Vec3> BodyShape::extremities() const {
  std::vector<Vec3> points;
  for (const BodyPart& part : parts_) std::ranges::copy(extremities_of(part), std::back_inserter(points));
  return points;
}

MassDistribution BodyShape::mass_distribution(std::span<const double> densities) const {
  MassDistribution whole = is_clump() ? distribution_of(spheres_) : parts_[0].mass_distribution();
  if (is_clump() || parts_.size() == 1) {
    if (!densities.empty()) whole.volume *= densities[0];
    return whole;
  }
  VolumeMoments moments;
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    const auto [volume, centre, inertia] = parts_[k].mass_distribution();
    moments.add(densities.empty() ? volume : densities[k] * volume, centre,
                diagonal(0.5 * trace(inertia)) - inertia);
  }
  return moments.volume > 0 ? moments.distribution() : whole;
}

std::optional<double> BodyShape::rolling_inertia_ratio(const Matrix3& inertia, double mass) const {
  const BodyPart& part = parts_[0];
  const bool rolls = std::holds_alternative<CylinderShape>(part.shape) ||
                     std::holds_alternative<CapsuleShape>(part.shape) ||
                     std::holds_alternative<SphereShape>(part.shape);
  if (is_clump() || parts_.size() > 1 || !rolls) return std::nullopt;
  const Vec3 axis = part.pose.direction_to_world({0, 0, 1});
  return dot(axis, inertia * axis) / (mass * square(bounds_of(part.shape).high.x));
}

}  // namespace trundle
