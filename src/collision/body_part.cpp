#include "collision/body_part.hpp"

#include <algorithm>
#include <bit>

#include "collision/convex/convex.hpp"
#include "collision/mesh_topology.hpp"
#include "core/overloaded.hpp"

namespace trundle {
namespace {

MassDistribution mass_of(const BoxShape& box) {
  const auto [x, y, z] = box.half_size;
  return {8 * x * y * z, {}, (1.0 / 3) * diagonal({y * y + z * z, z * z + x * x, x * x + y * y})};
}

MassDistribution mass_of(const CylinderShape& cylinder) {
  const double r2 = square(cylinder.radius), across = r2 / 4 + square(cylinder.half_length) / 3;
  return {2 * kPi * r2 * cylinder.half_length, {}, diagonal({across, across, r2 / 2})};
}

MassDistribution mass_of(const EllipsoidShape& ellipsoid) {
  const auto [x, y, z] = ellipsoid.radii;
  return {4.0 / 3 * kPi * x * y * z, {}, 0.2 * diagonal({y * y + z * z, z * z + x * x, x * x + y * y})};
}

MassDistribution mass_of(const SphereShape& sphere) {
  return mass_of(EllipsoidShape{{sphere.radius, sphere.radius, sphere.radius}});
}

MassDistribution mass_of(const CapsuleShape& capsule) {
  const auto [r, h] = capsule;
  const MassDistribution middle = mass_of(CylinderShape{r, h, false}), ends = mass_of(SphereShape{r, false});
  const double volume = middle.volume + ends.volume, shift = h * h + 0.75 * h * r;
  return {volume,
          {},
          (middle.volume / volume) * middle.inertia_per_mass +
              (ends.volume / volume) * (ends.inertia_per_mass + diagonal({shift, shift, 0}))};
}

MassDistribution mass_of(const ConeShape& cone) {
  const auto [r, h] = cone;
  const double across = 0.15 * (r * r + h * h);
  return {2.0 / 3 * kPi * r * r * h, {0, 0, -0.5 * h}, diagonal({across, across, 0.3 * r * r})};
}

// The sum of the tetrahedra from its middle to its triangles, of which those that face it count against it.
MassDistribution mass_of(const MeshShape& shape) {
  const Mesh& mesh = *shape.mesh;
  const Vec3 middle = mesh.view().middle;
  if (!mesh.topology().is_closed) return {0, middle};
  VolumeMoments moments;
  for (std::size_t k = 0; k < mesh.triangles().size(); ++k) {
    const MeshTopology::Facet& facet = mesh.topology().facets[k];
    if (facet.is_spare) continue;
    const Triangle& t = mesh.triangles()[k];
    const Vec3 a = t[0] - middle, b = t[1] - middle, c = t[2] - middle, centre = 0.25 * (a + b + c);
    moments.add(facet.facing * dot(a, cross(b, c)) / 6, centre,
                0.05 * (outer(a, a) + outer(b, b) + outer(c, c) - 4.0 * outer(centre, centre)));
  }
  if (!(moments.volume > 0)) return {0, middle};
  MassDistribution distribution = moments.distribution();
  distribution.centre += middle;
  return distribution;
}

// Three volumes over the area is the radius of a ball, half the side of a cube, and 1.5 walls of a vessel.
double half_thickness_of(const MeshShape& shape, double half_width) {
  double area = 0;
  for (const auto& [a, b, c] : shape.mesh->triangles()) area += 0.5 * length(cross(b - a, c - a));
  return max(std::clamp(3 * mass_of(shape).volume / area, 0.2 * half_width, half_width),
             0.005 * length(shape.mesh->bounds().size()));
}

}  // namespace

MassDistribution VolumeMoments::distribution() const {
  const Vec3 centre = first / volume;
  const Matrix3 spread = (1 / volume) * second - outer(centre, centre);
  return {volume, centre, diagonal(trace(spread)) - spread};
}

BodyPart::BodyPart(Shape own_shape, const Pose& own_pose, std::optional<std::uint16_t> own_material)
    : shape(std::move(own_shape)), pose(own_pose), material(own_material), centre(pose.position) {
  const Vec3 half = 0.5 * bounds_of(shape).size();
  contact_radius = min(half.x, min(half.y, half.z));
  std::visit(Overloaded{[&](const BoxShape&) { radius = length(half); },
                        [&](const CylinderShape&) { radius = std::hypot(half.x, half.z); },
                        [&](const ConeShape&) {
                          radius = std::hypot(half.x, half.z);
                          contact_radius = 2 * half.x * half.z / (half.x + std::hypot(half.x, 2 * half.z));
                        },
                        [&](const MeshShape& kind) {
                          const Vec3& middle = kind.mesh->view().middle;
                          centre = pose.to_world(middle);
                          for (const Vec3& corner : kind.mesh->hull())
                            radius = max(radius, length(corner - middle));
                          contact_radius = half_thickness_of(kind, contact_radius);
                        },
                        [&](const auto&) { radius = max(half.x, max(half.y, half.z)); }},
             shape);
}

MassDistribution BodyPart::mass_distribution() const {
  const MassDistribution own = std::visit(Overloaded{[](const PlaneShape&) { return MassDistribution{}; },
                                                     [](const TerrainShape&) { return MassDistribution{}; },
                                                     [](const auto& kind) { return mass_of(kind); }},
                                          shape);
  return {own.volume, pose.to_world(own.centre),
          pose.is_turned() ? rotate(pose.rotation, own.inertia_per_mass) : own.inertia_per_mass};
}

double top_of(const Shape& shape, const Pose& pose, const Vec3& direction) {
  if (const auto* sphere = std::get_if<SphereShape>(&shape))
    return dot(pose.position, direction) + sphere->radius;
  const auto* mesh = std::get_if<MeshShape>(&shape);
  if (mesh == nullptr) return Convex(shape, 0, pose).top(direction);
  const Vec3 local = rotate(inverse(pose.rotation), direction);
  double top = -kInfinity;
  for (const Vec3& corner : mesh->mesh->hull()) top = max(top, dot(corner, local));
  return dot(pose.position, direction) + top;
}

std::shared_ptr<const Mesh> sorted_mesh(std::vector<Triangle> triangles) {
  std::ranges::sort(triangles, {}, [](const Triangle& t) { return std::bit_cast<std::array<double, 9>>(t); });
  return std::make_shared<const Mesh>(std::move(triangles));
}

}  // namespace trundle
