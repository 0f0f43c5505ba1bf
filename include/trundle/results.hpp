// What a simulation reports. All is in SI, in the world's frame.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace trundle {

using Vector = std::array<double, 3>;

/// The energy ledger. `kinetic + potential + elastic + dissipated - work` stays as it was at the start.
struct Totals {
  std::uint64_t spheres = 0;
  std::uint64_t contacts = 0;  ///< Between spheres, and between spheres and surfaces.
  double kinetic = 0;          ///< Rotation included.
  double potential = 0;        ///< Of gravity; zero at the origin.
  double elastic = 0;
  double dissipated = 0;
  double work = 0;  ///< Put in from outside.
  /// The sum and the largest of the contacts' overlaps, each as a share of the smaller radius.
  double summed_overlap = 0, deepest_overlap = 0;
};

/// One moment of an impact. The force is along the normal.
struct ImpactPoint {
  double t = 0;
  double depth = 0;
  double force = 0;
};

/// A contact of a named ball that began and ended. Speeds and force are along the normal.
struct Impact {
  double t_touch = 0;
  double t_release = 0;
  std::string a;
  std::string b;
  double approach_speed = 0;
  double separation_speed = 0;
  double peak_depth = 0;
  double peak_force = 0;
  std::vector<ImpactPoint> curve;  ///< Its force-against-depth loop, in at most 64 points.
};

struct SurfaceLoad {
  std::string name;
  Vector force{};
  Vector torque{};   ///< About the surface's pivot.
  double power = 0;  ///< That the surface puts into what touches it.
  double worn = 0;   ///< The volume that it has lost so far, if it has a `wear`.
};

/// A surface at one time.
struct SurfaceState {
  std::string name;
  Vector position{};  ///< Where the point has gone that the scene gave as `position`.
  std::array<double, 4> rotation{1, 0, 0, 0};  ///< w, x, y, z.
  Vector pivot{};
  Vector velocity{};  ///< Of the pivot, with what a shake and a servo add.
  Vector spin{};
  Vector belt{};
};

/// A named body at one time.
struct BodyState {
  std::string name;
  Vector position{};
  Vector velocity{};
  Vector spin{};
  std::array<double, 4> rotation{1, 0, 0, 0};  ///< w, x, y, z.
  Vector surface_force{};                      ///< From the surfaces that it touches.
  std::optional<double> rest_since;            ///< The time since which it has not slid, rolled or spun.
};

/// A grain or a ball at one time.
struct SphereState {
  std::uint64_t id = 0;
  Vector position{};
  Vector velocity{};
  Vector spin{};
  double radius = 0;
  double mass = 0;
  bool fixed = false;
};

}  // namespace trundle
