#pragma once

#include "state/clock.hpp"
#include "state/impact_curve.hpp"

namespace trundle {

/// Follows one contact from step to step. Touch and release are placed between steps, by depth over speed.
struct ImpactLog {
  void begin(const Clock& clock, double depth, double closing_speed) {
    *this = {};
    t_touch = clock.time() - time_to_cover(depth, closing_speed, clock);
    approach_speed = closing_speed;
  }

  void record(double depth, double force) {
    last_depth = depth;
    peak_depth = max(peak_depth, depth);
    peak_force = max(peak_force, force);
  }

  /// Adds a point to the impact's curve. Contacts that are never reported do without.
  void trace(const Clock& clock, double force) { curve.add({clock.time(), last_depth, force}); }

  /// Call at the first step without depth.
  [[nodiscard]] Impact end(const Clock& clock, double parting_speed, std::string a, std::string b) const {
    const double t_release = clock.time() - clock.elapsed() + time_to_cover(last_depth, parting_speed, clock);
    return {t_touch,      t_release,      std::move(a),
            std::move(b), approach_speed, parting_speed,
            peak_depth,   peak_force,     curve.closed(t_touch, t_release)};
  }

  static double time_to_cover(double depth, double speed, const Clock& clock) {
    return depth < speed * clock.elapsed() ? depth / speed : clock.elapsed();
  }

  double t_touch = 0, approach_speed = 0, last_depth = 0, peak_depth = 0, peak_force = 0;
  ImpactCurve curve;
};

}  // namespace trundle
