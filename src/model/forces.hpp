// The forces of a scene other than gravity and contact.
#pragma once

#include <algorithm>
#include <array>

#include "collision/bounds.hpp"
#include "core/location.hpp"
#include "core/math/vec3.hpp"
#include "core/units/dimension.hpp"
#include "language/formula.hpp"
#include "laws/drag.hpp"
#include "laws/spring.hpp"
#include "trundle/force_function.hpp"

namespace trundle {

/// The spheres that a force acts on.
struct Selection {
  /// First and last ids, ascending. None stands for all spheres, also those that are added later.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;

  [[nodiscard]] bool has(std::uint64_t id) const {
    if (ranges.empty()) return true;
    const auto range = std::ranges::lower_bound(ranges, id, {}, [](const auto& ids) { return ids.second; });
    return range != ranges.end() && range->first <= id;
  }
};

struct Spring {
  static constexpr std::uint64_t kWorld = 0;

  std::string name;
  Origin origin;
  std::uint64_t id = 0;
  std::array<std::uint64_t, 2> ends{};  ///< The ids of named bodies, or kWorld.
  laws::SpringLaw<double> law{};
  double breaks_at = kInfinity;   ///< A tension.
  std::array<Vec3, 2> anchors{};  ///< From each body's centre in its own frame, or in the world.

  /// It runs from centre to centre.
  [[nodiscard]] bool is_plain() const {
    return ends[0] != kWorld && ends[1] != kWorld && anchors[0] == Vec3{} && anchors[1] == Vec3{};
  }
};

inline const std::vector<std::string> kDragLawNames{"stokes", "newton", "schiller-naumann"};

struct Drag {
  Origin origin;
  Selection on;
  laws::DragLaw law;
  Vec3 wind{};
};

/// A [force] table.
struct AppliedForce {
  /// The first slot of each input of the formula.
  enum Slot { kPosition = 0, kVelocity = 3, kSpin = 6, kMass = 9, kRadius, kTime, kSlots };
  using Inputs = std::array<double, kSlots>;

  Origin origin;
  Selection on;
  lang::Formula formula;  ///< Gives the force and the torque.
  lang::Formula slopes;   ///< Gives those six outputs' derivatives by each slot below kMass.
  double from = -kInfinity, until = kInfinity;

  [[nodiscard]] TRUNDLE_PORTABLE static Inputs inputs(const Vec3& at, const Vec3& velocity, const Vec3& spin,
                                                      double mass, double radius, double time) {
    return {at.x, at.y, at.z, velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z, mass, radius, time};
  }
  [[nodiscard]] bool uses(Slot first, Slot end) const;
  /// One over the quickest time in which this force changes a sphere's motion, through that motion itself.
  [[nodiscard]] double quickest_rate(const Inputs& inputs, double inverse_inertia) const;
  /// The same, from the outputs of `slopes`.
  [[nodiscard]] TRUNDLE_PORTABLE static double rate_of_slopes(const double* slope, double mass,
                                                              double inverse_inertia) {
    const auto steepest = [&](int first_slot, int first_output) {
      double most = 0;
      for (int k = 0; k < 9; ++k) {
        const double size = abs(slope[6 * (first_slot + k / 3) + first_output + k % 3]);
        if (std::isfinite(size)) most = max(most, size);
      }
      return most;
    };
    return max(max(sqrt(steepest(kPosition, 0) / mass), steepest(kVelocity, 0) / mass),
               steepest(kSpin, 3) * inverse_inertia);
  }
};

struct PairForce {
  enum Slot { kDistance, kMass1, kMass2, kRadius1, kRadius2, kSlots };

  Origin origin;
  Selection on;
  lang::Formula formula;  ///< Gives the repulsion, and its derivative by distance. Sphere 1 has the lower id.
  double cutoff = kInfinity;
};

struct Forces {
  std::vector<Spring> springs;  ///< By ascending id.
  std::vector<Drag> drags;
  std::vector<AppliedForce> applied;
  std::vector<PairForce> pairs;
  std::vector<ForceFunction> functions;

  [[nodiscard]] bool empty() const {
    return springs.empty() && drags.empty() && applied.empty() && pairs.empty() && functions.empty();
  }
};

}  // namespace trundle
