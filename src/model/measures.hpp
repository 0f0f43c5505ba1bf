// What a scene asks to have measured.
#pragma once

#include <string>

#include "collision/periodic_cell.hpp"
#include "collision/region.hpp"

namespace trundle {

/// Tells of what is in a region, and leaves it be.
struct Probe {
  std::string name;
  Region region;        ///< No longer than a periodic cell, but it may lie across the cell's faces.
  PeriodicCell around;  ///< The periodic cell, moved so that the region lies in its middle.

  [[nodiscard]] bool may_reach(const Vec3& centre, double radius) const {
    const Vec3 near = around.repeats() ? around.wrap(centre) : centre;
    return length_squared(near - region.bounds().clamp(near)) <= square(radius);
  }
};

/// A surface whose load is kept triangle by triangle.
struct SurfaceMap {
  std::shared_ptr<const Mesh> mesh;  ///< In the surface's frame. Null for a plane, which counts as one piece.
  std::optional<double> wear;        ///< Archard's coefficient, in m^2/N.

  [[nodiscard]] std::size_t size() const { return mesh ? mesh->triangles().size() : 1; }
};

struct Measures {
  std::vector<Probe> probes;
  std::vector<std::optional<SurfaceMap>> maps;  ///< By surface; empty if none has one.

  [[nodiscard]] const SurfaceMap* map_of(std::size_t surface) const {
    return surface < maps.size() && maps[surface] ? &*maps[surface] : nullptr;
  }
};

}  // namespace trundle
