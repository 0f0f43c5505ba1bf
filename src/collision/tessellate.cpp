#include "collision/tessellate.hpp"

#include "core/overloaded.hpp"

namespace trundle {
namespace {

constexpr int kTerrainCells = 96;

// Covers the unit square with `columns` by `rows` pairs of triangles, and maps it through `place(u, v)`.
template <class Place>
void add_patch(std::vector<Triangle>& triangles, int columns, int rows, const Place& place) {
  std::vector<Vec3> corners;
  for (int i = 0; i <= columns; ++i) {
    for (int j = 0; j <= rows; ++j)
      corners.push_back(place(static_cast<double>(i) / columns, static_cast<double>(j) / rows));
  }
  const auto at = [&](int i, int j) { return corners[i * (rows + 1) + j]; };
  for (int i = 0; i < columns; ++i) {
    for (int j = 0; j < rows; ++j) {
      triangles.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
      triangles.push_back({at(i, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
}

void add_rectangle(std::vector<Triangle>& triangles, const Vec3& centre, const Vec3& half_u,
                   const Vec3& half_v) {
  add_patch(triangles, 1, 1,
            [&](double u, double v) { return centre + (2 * u - 1) * half_u + (2 * v - 1) * half_v; });
}

Vec3 on_circle(double turns, double radius, double z) {
  return {radius * std::cos(2 * kPi * turns), radius * std::sin(2 * kPi * turns), z};
}

void add(std::vector<Triangle>& triangles, const PlaneShape& plane, const Vec3& middle, double size) {
  const Vec3& n = plane.normal;
  const Vec3 u = normalized(tangential(abs(n.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, n));
  add_rectangle(triangles, tangential(middle, n), size * u, size * cross(n, u));
}

void add(std::vector<Triangle>& triangles, const BoxShape& box) {
  const Vec3& h = box.half_size;
  const std::array<Vec3, 3> half{Vec3{h.x, 0, 0}, Vec3{0, h.y, 0}, Vec3{0, 0, h.z}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const double side : {-1.0, 1.0}) {
      add_rectangle(triangles, side * half[axis], side * half[(axis + 1) % 3], half[(axis + 2) % 3]);
    }
  }
}

void add(std::vector<Triangle>& triangles, const CylinderShape& cylinder, int segments) {
  const double r = cylinder.radius, h = cylinder.half_length;
  add_patch(triangles, segments, 1, [&](double u, double v) { return on_circle(u, r, (2 * v - 1) * h); });
  for (const double z : {-h, h}) {
    for (int i = 0; i < segments; ++i) {
      const double from = static_cast<double>(i) / segments;
      triangles.push_back({Vec3{0, 0, z}, on_circle(from, r, z), on_circle(from + 1.0 / segments, r, z)});
    }
  }
}

void add(std::vector<Triangle>& triangles, const SphereShape& sphere, int segments) {
  add_patch(triangles, segments, segments / 2, [&](double u, double v) {
    return on_circle(u, sphere.radius * std::sin(kPi * v), -sphere.radius * std::cos(kPi * v));
  });
}

void add(std::vector<Triangle>& triangles, const EllipsoidShape& ellipsoid, int segments) {
  add_patch(triangles, segments, segments / 2, [&](double u, double v) {
    const Vec3 unit = on_circle(u, std::sin(kPi * v), -std::cos(kPi * v));
    return Vec3{ellipsoid.radii.x * unit.x, ellipsoid.radii.y * unit.y, ellipsoid.radii.z * unit.z};
  });
}

void add(std::vector<Triangle>& triangles, const CapsuleShape& capsule, int segments) {
  const double r = capsule.radius, h = capsule.half_length;
  add_patch(triangles, segments, 1, [&](double u, double v) { return on_circle(u, r, (2 * v - 1) * h); });
  for (const double end : {-1.0, 1.0}) {
    add_patch(triangles, segments, segments / 4, [&](double u, double v) {
      return on_circle(end * u, r * std::cos(0.5 * kPi * v), end * (h + r * std::sin(0.5 * kPi * v)));
    });
  }
}

void add(std::vector<Triangle>& triangles, const ConeShape& cone, int segments) {
  const double r = cone.radius, h = cone.half_length;
  for (int i = 0; i < segments; ++i) {
    const Vec3 from = on_circle(static_cast<double>(i) / segments, r, -h),
               to = on_circle((i + 1.0) / segments, r, -h);
    triangles.push_back({from, to, Vec3{0, 0, h}});
    triangles.push_back({to, from, Vec3{0, 0, -h}});
  }
}

void add(std::vector<Triangle>& triangles, const MeshShape& shape) { triangles = shape.mesh->triangles(); }

void add(std::vector<Triangle>& triangles, const TerrainShape& shape) {
  add_patch(triangles, kTerrainCells, kTerrainCells, [&](double u, double v) {
    const Vec3 place = shape.terrain->extent().at(u, v);
    return Vec3{place.x, place.y, shape.terrain->relief(place).height};
  });
}

}  // namespace

std::vector<Triangle> tessellate(const Shape& shape, const Vec3& middle, double size, int segments) {
  std::vector<Triangle> triangles;
  std::visit(Overloaded{[&](const PlaneShape& plane) { add(triangles, plane, middle, size); },
                        [&](const BoxShape& kind) { add(triangles, kind); },
                        [&](const MeshShape& kind) { add(triangles, kind); },
                        [&](const TerrainShape& kind) { add(triangles, kind); },
                        [&](const auto& round) { add(triangles, round, segments); }},
             shape);
  return triangles;
}

}  // namespace trundle
