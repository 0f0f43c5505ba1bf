#pragma once

#include "collision/collide.hpp"
#include "model/materials.hpp"

namespace trundle {

/// How the material of a surface moves at one instant.
template <class T>
struct SurfaceVelocity {
  Vector3<T> origin, velocity, spin, belt;

  /// At `point`, where the surface faces along `normal`.
  [[nodiscard]] TRUNDLE_INLINE Vector3<T> at(const Vector3<T>& point, const Vector3<T>& normal) const {
    return velocity + cross(spin, point - origin) + tangential(belt, normal);
  }
};

/// A surface as a body that is fixed, or that a driver moves. Contacts do not move it.
struct SurfaceBody {
  MaterialIndex material = 0;
  bool moves = false;  ///< True also for a belt.
  /// At the instant of the spheres' own velocities, at that of the step, and after the coming kick.
  SurfaceVelocity<double> before{}, now{}, after{};
};

/// A sphere's id, and a surface that it is passing through.
using Passing = std::pair<std::uint64_t, std::uint32_t>;

}  // namespace trundle
