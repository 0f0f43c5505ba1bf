#pragma once

#include "solvers/impact_curve.hpp"
#include "solvers/steps/clock.hpp"

namespace trundle {

/// Follows one contact from step to step. Touch and release are placed between steps, by depth over speed.
class ImpactLog {
 public:
  void begin(const Clock& clock, double depth, double closing_speed) {
    *this = {};
    t_touch_ = clock.time() - time_to_cover(depth, closing_speed, clock);
    approach_speed_ = closing_speed;
  }

  void record(double depth, double force) {
    depth_ = depth;
    peak_depth_ = max(peak_depth_, depth);
    peak_force_ = max(peak_force_, force);
  }

  /// Adds a point to the impact's curve. Contacts that are never reported do without.
  void trace(const Clock& clock, double force) { curve_.add({clock.time(), depth_, force}); }

  /// Call at the first step without depth.
  [[nodiscard]] Impact end(const Clock& clock, double parting_speed, std::string a, std::string b) const {
    const double t_release = clock.time() - clock.elapsed() + time_to_cover(depth_, parting_speed, clock);
    return {t_touch_,     t_release,       std::move(a),
            std::move(b), approach_speed_, parting_speed,
            peak_depth_,  peak_force_,     curve_.closed(t_touch_, t_release)};
  }

  void serialise(Archive& archive);

 private:
  static double time_to_cover(double depth, double speed, const Clock& clock) {
    return depth < speed * clock.elapsed() ? depth / speed : clock.elapsed();
  }

  double t_touch_ = 0, approach_speed_ = 0, depth_ = 0, peak_depth_ = 0, peak_force_ = 0;
  ImpactCurve curve_;
};

}  // namespace trundle
