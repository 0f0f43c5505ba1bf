#pragma once

#include "systems/reports.hpp"

namespace trundle {

/// Stops a run that has blown up, and warns once when a run outgrows its step.
class Watchdog {
 public:
  Watchdog(const Model& model, State& state, const ParticleBackend& particles)
      : run_{model, state, particles}, baseline_(state.baseline), warnings_(state.warnings) {}

  /// Call at the start, and when spheres have been added or changed.
  void take_sizes(const ParticleSurvey& grains);

  /// `closing` is the most by which any gap has closed in this step. Any speed that is not finite spoils
  /// `loss`.
  void check_motion(double closing, double loss) {
    if (!std::isfinite(closing + loss)) fail_fastest("has a velocity that is not a number");
    if (closing > baseline_.longest_stride) warn_of_stride(closing);
  }

  /// `quickest` is the highest kn/m* times the step squared.
  void check_contacts(double quickest) {
    if (quickest > baseline_.quickest_allowed) warn_of_contact(quickest);
  }

  /// The same for users' forces, whose step was chosen at a hundredth of their time scale.
  void check_forces(double quickest) {
    if (quickest > square(0.1) && !baseline_.warned_of_force) warn_of_force(quickest);
  }

  void check_energy(std::uint64_t step) {
    constexpr std::uint64_t kInterval = 512;
    if (step % kInterval == 0) compare_energy();
  }

  [[noreturn]] void fail(const Collapse& collapse) const;

 private:
  [[noreturn]] void fail(const std::string& sphere, std::string_view cause) const;
  [[noreturn]] void fail_fastest(std::string_view cause) const;
  void warn_of_stride(double closing);
  void warn_of_contact(double quickest);
  void warn_of_force(double quickest);
  void compare_energy() const;

  RunView run_;
  Baseline& baseline_;
  std::vector<std::string>& warnings_;
};

}  // namespace trundle
