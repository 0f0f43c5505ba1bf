// One ball at one instant, in the world's frame.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "core/math/matrix3.hpp"

namespace trundle::precise {

/// Which way friction acts on a held ball. Each state has smooth equations, and events lead between them.
struct FrictionMode {
  enum class Rolling { kUnresisted, kMoving, kStuck, kStarting };
  enum class Twisting { kUnresisted, kLeft, kRight, kStuck };

  Rolling rolling = Rolling::kUnresisted;
  Twisting twisting = Twisting::kUnresisted;

  bool operator==(const FrictionMode&) const = default;
};

/// Where a surface holds a ball, and what it does to it.
struct Hold {
  Vec3 point, normal, normal_rate;
  Matrix3 inertia;  ///< The ball's, about the point.
  Vec3 force, couple;
  double rolling_limit, twisting_limit;
  double rolling_demand;  ///< The torque that would keep it from rolling, if it is stuck or starting.

  [[nodiscard]] double normal_force() const { return dot(force, normal); }
};

/// The numbers that the integrator carries for a ball, or their rates.
struct Coordinates {
  static constexpr std::size_t kCount = 13;

  Vec3 place{};  ///< The centre; of a held ball, the point of contact in the surface's frame.
  Quaternion rotation;
  Vec3 velocity{};  ///< Of the centre. A held ball's follows from its spin, and this is not used.
  Vec3 spin{};

  static Coordinates read(std::span<const double> all, std::size_t ball) {
    const double* y = &all[kCount * ball];
    return {{y[0], y[1], y[2]}, {y[3], {y[4], y[5], y[6]}}, {y[7], y[8], y[9]}, {y[10], y[11], y[12]}};
  }

  void write(std::span<double> all, std::size_t ball) const {
    const Vec3& v = rotation.v;
    std::ranges::copy(std::array{place.x, place.y, place.z, rotation.w, v.x, v.y, v.z, velocity.x, velocity.y,
                                 velocity.z, spin.x, spin.y, spin.z},
                      &all[kCount * ball]);
  }
};

struct Mover {
  Vec3 place, place_rate;
  Vec3 centre, velocity, spin;
  Quaternion rotation;
  Vec3 lever;       ///< From the centre to the centre of mass.
  Matrix3 inertia;  ///< About the centre of mass.
  /// The inverse inertia about the centre of mass or, if it is held, the point of contact. 0 if it cannot
  /// turn.
  Matrix3 mobility;
  std::optional<Hold> hold;

  Vec3 force, torque;  ///< At and about the centre, without gravity and the hold.
  Vec3 surface_force;  ///< The part of `force` that comes from surfaces.
  Vec3 acceleration, spin_rate;

  [[nodiscard]] Coordinates coordinates() const { return {place, rotation, velocity, spin}; }
  [[nodiscard]] Coordinates rates() const {
    return {place_rate, Quaternion{0, 0.5 * spin} * rotation, hold ? Vec3{} : acceleration, spin_rate};
  }
};

}  // namespace trundle::precise
