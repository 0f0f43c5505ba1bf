#pragma once

#include "collision/periodic_images.hpp"
#include "model/materials.hpp"

namespace trundle {

/// One surface as it stands at one step, but for its shape.
struct SurfaceBody {
  /// The instants at which velocities are needed: that of the spheres' own, that of the step, and after the
  /// kick.
  enum Instant { kBefore, kNow, kAfter };

  MaterialIndex material;
  bool exists;
  bool moves;  ///< True also for a belt.
  bool always_near;
  Pose pose;
  std::array<Vec3, 3> origin, velocity;  ///< By Instant.
  Vec3 spin, belt;
  PeriodicImages images;

  /// Of the surface's material at `point`, where it faces along `normal`.
  [[nodiscard]] TRUNDLE_PORTABLE Vec3 velocity_at(Instant instant, const Vec3& point,
                                                  const Vec3& normal) const {
    return velocity[instant] + cross(spin, point - origin[instant]) + tangential(belt, normal);
  }
};

/// A sphere's id, and a surface that it is passing through.
using Passing = std::pair<std::uint64_t, std::uint32_t>;

/// A face of a surface that a sphere may touch before the lists are next made.
struct Face {
  std::uint32_t surface;
  std::uint32_t index;
  Vec3 shift;  ///< Whole periods that take the sphere to the surface.
};

/// Where a sphere presses on a surface.
struct SurfaceTouch {
  const Face* face;
  Vec3 point;  ///< On the surface, seen from the sphere's own periodic image.
  Vec3 normal;
  double depth;
  double radius;
  Vec3 offset{};      ///< From a body's centre to that of the sphere which stands for it here.
  double weight = 1;  ///< As a ContactPoint's.
};

}  // namespace trundle
