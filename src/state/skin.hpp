#pragma once

#include <algorithm>

#include "state/body.hpp"
#include "state/particles.hpp"

namespace trundle {

/// Neighbour lists hold all pairs whose gap is under a skin, and serve until some gap may have closed by that
/// much. The skin follows from the spheres' speeds and never from the clock, so that a run repeats.
struct Skin {
  void set_scale(std::span<const Body> bodies, const ParticleSurvey& grains) {
    double sum = grains.diameters, count = static_cast<double>(grains.touching);
    least_share = count > 0 ? 0.08 : kMostShare;
    for (std::size_t i = 0; i < bodies.size() && grains.touching == 0; ++i) {
      sum += 2 * bodies[i].radius;
      count += bodies[i].radius > 0 ? 1 : 0;
    }
    diameter = count > 0 ? sum / count : 0;
  }

  /// Counts a step in which no gap has closed by more than `closing`. True if the lists must be made again,
  /// or would not show all that is within `foresight`.
  bool is_used_up_by(double closing, double foresight) {
    last_closing = closing;
    used += closing;
    return diameter > 0 && used + foresight >= width;
  }

  /// Chooses the width for new lists. Making them costs in proportion to closing / skin a step, and testing
  /// their pairs in proportion to the skin, so the best is near the geometric mean of `closing` and the
  /// diameter.
  void renew(bool has_surfaces) {
    used = 0;
    width = std::clamp((has_surfaces ? kBalanceWithSurfaces : kBalance) * sqrt(last_closing * diameter),
                       least_share * diameter, kMostShare * diameter);
  }

  static constexpr double kBalance = 2.6;
  static constexpr double kBalanceWithSurfaces = 3.8;  ///< Their lists cost more to make, and little to test.
  static constexpr double kMostShare = 0.6;

  double diameter = 0, least_share = 0;
  double width = 0, used = 0, last_closing = 0;
  /// After a checkpoint of another backend. The next step makes them, but the count goes on, since sources
  /// and outlets keep time with it.
  bool lists_are_missing = false;
};

}  // namespace trundle
