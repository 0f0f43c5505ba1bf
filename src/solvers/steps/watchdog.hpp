#pragma once

#include "solvers/steps/grain_engine.hpp"

namespace trundle {

/// Stops a run that has blown up, and warns once when a run outgrows its step.
class Watchdog {
 public:
  Watchdog(const Model& model, const Solver& solver, std::vector<std::string> warnings)
      : model_(model), solver_(solver), warnings_(std::move(warnings)) {}

  /// Takes the state as it now stands for sound.
  void start(const Totals& totals, std::span<const Body> balls, const GrainSurvey& grains);

  /// `closing` is the most by which any gap has closed in this step. Any speed that is not finite spoils
  /// `loss`.
  void check_motion(double closing, double loss) {
    if (!std::isfinite(closing + loss)) fail_fastest("has a velocity that is not a number");
    if (closing > longest_stride_) warn_of_stride(closing);
  }

  /// `quickest` is the highest kn/m* times the step squared.
  void check_contacts(double quickest) {
    if (quickest > quickest_allowed_) warn_of_contact(quickest);
  }

  /// The same for users' forces, whose step was chosen at a hundredth of their time scale.
  void check_forces(double quickest) {
    if (quickest > square(0.1) && !warned_of_force_) warn_of_force(quickest);
  }

  void check_energy(std::uint64_t step) {
    constexpr std::uint64_t kInterval = 512;
    if (step % kInterval == 0) compare_energy();
  }

  void warn(std::string text) { warnings_.push_back(std::move(text)); }
  [[noreturn]] void fail(const Collapse& collapse) const;

  [[nodiscard]] double least_radius() const { return least_radius_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  void serialise(Archive& archive);

 private:
  [[noreturn]] void fail(const std::string& sphere, std::string_view cause) const;
  [[noreturn]] void fail_fastest(std::string_view cause) const;
  void warn_of_stride(double closing);
  void warn_of_contact(double quickest);
  void warn_of_force(double quickest);
  void compare_energy() const;

  const Model& model_;
  const Solver& solver_;
  std::vector<std::string> warnings_;
  Totals at_start_;
  double least_radius_ = 0, energy_floor_ = 0;
  double longest_stride_ = 0, quickest_allowed_ = kInfinity;
  bool warned_of_stride_ = false, warned_of_contact_ = false, warned_of_force_ = false;
};

}  // namespace trundle
