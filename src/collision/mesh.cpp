#include "collision/mesh.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <span>

#include "collision/hull.hpp"
#include "collision/mesh_topology.hpp"
#include "core/math/quad.hpp"

namespace trundle {
namespace {

Vec3 area_vector(const Triangle& t) { return cross(t[1] - t[0], t[2] - t[0]); }

Vec3 corner_sum(const Triangle& t) { return t[0] + t[1] + t[2]; }

// A direction in which no drawn edge or face is likely to lie.
constexpr Vec3 kOddDirection{0.5310942, 0.3176387, 0.7855217};

bool line_meets(const Bounds& box, const Vec3& point) {
  double enters = -kInfinity, leaves = kInfinity;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    enters = max(enters, (box.low[axis] - point[axis]) / kOddDirection[axis]);
    leaves = min(leaves, (box.high[axis] - point[axis]) / kOddDirection[axis]);
  }
  return enters <= leaves;
}

bool line_meets(const Triangle& t, const Vec3& point) {
  const auto turn = [&](std::size_t i) {
    return dot(cross(t[i] - point, t[(i + 1) % 3] - point), kOddDirection) > 0;
  };
  return turn(0) == turn(1) && turn(1) == turn(2);
}

}  // namespace

struct Mesh::Derived {
  std::once_flag has_topology, has_hull;
  std::optional<MeshTopology> topology;
  std::vector<Vec3> hull;
};

Mesh::~Mesh() = default;

const MeshTopology& Mesh::topology() const {
  std::call_once(derived_->has_topology, [&] { derived_->topology.emplace(*this); });
  return *derived_->topology;
}

const std::vector<Vec3>& Mesh::hull() const {
  std::call_once(derived_->has_hull, [&] { derived_->hull = hull_corners(topology().vertices); });
  return derived_->hull;
}

Mesh::Mesh(std::vector<Triangle> triangles)
    : triangles_(std::move(triangles)), derived_(std::make_unique<Derived>()) {
  std::erase_if(triangles_, [](const Triangle& t) { return length_squared(area_vector(t)) == 0; });
  if (triangles_.empty()) return;
  build(0, static_cast<std::uint32_t>(triangles_.size()));
  view_.middle = 0.5 * (bounds().low + bounds().high);
  view_.scale = 1 / length(bounds().size());
  normals_.reserve(triangles_.size());
  planes_.reserve(triangles_.size());
  for (const Triangle& triangle : triangles_) {
    normals_.push_back(normalized(area_vector(triangle)));
    planes_.push_back(planes_of(triangle, normals_.back()));
  }
  view_ = {triangles_, normals_, planes_, nodes_, view_.middle, view_.scale};
}

Mesh::Planes Mesh::planes_of(const Triangle& triangle, const Vec3& normal) const {
  Planes planes{};
  // Rounding leaves a hair of a triangle with a normal in any direction. With no planes it is never ruled
  // out.
  const Vec3 first = triangle[1] - triangle[0], second = triangle[2] - triangle[0];
  if (!(length(area_vector(triangle)) > 1e-8 * max(length_squared(first), length_squared(second))))
    return planes;
  for (std::size_t k = 0; k < 4; ++k) {
    const Vec3& corner = triangle[k % 3];
    const Vec3 outward = k == 3 ? normal : normalized(cross(triangle[(k + 1) % 3] - corner, normal));
    planes.x[k] = static_cast<float>(outward.x);
    planes.y[k] = static_cast<float>(outward.y);
    planes.z[k] = static_cast<float>(outward.z);
    planes.offset[k] = static_cast<float>(view_.scale * dot(outward, corner - view_.middle));
  }
  return planes;
}

void Mesh::build(std::uint32_t first, std::uint32_t count) {
  constexpr std::uint32_t kLeafSize = 2;
  const std::span<Triangle> part(&triangles_[first], count);
  const std::size_t index = nodes_.size();
  Bounds bounds, centres;
  for (const Triangle& triangle : part) {
    for (const Vec3& corner : triangle) bounds.include(corner);
    centres.include(corner_sum(triangle));
  }
  nodes_.push_back({.bounds = bounds, .first = first, .count = count <= kLeafSize ? count : 0});
  if (count > kLeafSize) {
    const Vec3 size = centres.size();
    const std::size_t axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::nth_element(part, part.begin() + count / 2, {},
                             [axis](const Triangle& t) { return corner_sum(t)[axis]; });
    build(first, count / 2);
    build(first + count / 2, count - count / 2);
  }
  nodes_[index].after = static_cast<std::uint32_t>(nodes_.size());
}

void Mesh::find_near(const Vec3& point, double reach, std::vector<std::uint32_t>& found) const {
  view_.for_each_near(point, reach, [&](std::uint32_t triangle) { found.push_back(triangle); });
}

Mesh::Side Mesh::side_of(const Vec3& point) const {
  std::vector<double> crossings;
  for (std::size_t i = 0; i < nodes_.size();) {
    const Node& node = nodes_[i];
    if (!line_meets(node.bounds, point)) {
      i = node.after;
      continue;
    }
    for (std::uint32_t k = node.first; k < node.first + node.count; ++k) {
      const double along = dot(triangles_[k][0] - point, normals_[k]) / dot(kOddDirection, normals_[k]);
      if (line_meets(triangles_[k], point) && std::isfinite(along)) crossings.push_back(along);
    }
    ++i;
  }
  // A doubled triangle is one wall.
  std::ranges::sort(crossings);
  const double same = 1e-9 * length(bounds().size());
  crossings.erase(std::ranges::unique(crossings, [&](double a, double b) { return b - a <= same; }).begin(),
                  crossings.end());
  if (crossings.size() % 2 == 1) return Side::kUnclear;
  return (std::ranges::lower_bound(crossings, 0.0) - crossings.begin()) % 2 == 1 ? Side::kInside
                                                                                 : Side::kOutside;
}

}  // namespace trundle
