#include "solvers/steps/watchdog.hpp"

#include <fmt/core.h>

#include "trundle/errors.hpp"

namespace trundle {

void Watchdog::start(const Totals& totals, std::span<const Body> balls, const GrainSurvey& grains) {
  at_start_ = totals;
  least_radius_ = grains.least_radius;
  double mass_times_radius = grains.mass_times_radius;
  std::uint64_t touching = grains.touching;
  for (const Body& ball : balls) {
    const double radius = ball.contact_radius();
    if (radius == 0) continue;
    least_radius_ = min(least_radius_, radius);
    ++touching;
    if (!ball.fixed) mass_times_radius += ball.mass * radius;
  }
  energy_floor_ = 1e-30 + mass_times_radius * length(model_.world.gravity);
  const bool can_touch = touching > 1 || !model_.surfaces.empty();
  longest_stride_ = can_touch && !warned_of_stride_ ? least_radius_ : kInfinity;
  // In radians of a contact's swing. A step that Trundle chose for a few balls promises more than one for
  // bulk.
  const bool is_bulk = grains.touching > 0 || std::ranges::any_of(balls, &Body::is_grain);
  const double widest_angle = is_bulk || !model_.gaits.empty() || model_.world.step ? 0.8 : 0.15;
  quickest_allowed_ = warned_of_contact_ ? kInfinity : square(widest_angle);
}

void Watchdog::fail(const std::string& sphere, std::string_view cause) const {
  throw RunError(
      fmt::format("the run blew up at t = {:.6g} s (step {}): {} {}. Try a smaller world.step than {:.3g} s",
                  solver_.time(), solver_.steps(), sphere, cause, solver_.step()));
}

void Watchdog::fail(const Collapse& collapse) const {
  fail(collapse.sphere,
       fmt::format("has sunk to its centre into {}; the material may be too soft for this load or speed",
                   collapse.other));
}

void Watchdog::fail_fastest(std::string_view cause) const {
  std::size_t fastest = 0;
  double top = -1;
  for (std::size_t i = 0; i < solver_.sphere_count() && std::isfinite(top); ++i) {
    const SphereReport sphere = solver_.sphere(i);
    const double speed =
        length(from_public(sphere.velocity)) + sphere.radius * length(from_public(sphere.spin));
    if (speed <= top) continue;
    top = speed;
    fastest = i;
  }
  const std::size_t grains = solver_.sphere_count() - solver_.balls().size();
  fail(fastest < grains ? "grain " + quoted_text(model_.grain_name(solver_.sphere(fastest).id))
                        : solver_.balls()[fastest - grains].title(),
       std::isfinite(top) ? fmt::format("{} ({:.3g} m/s)", cause, top) : std::string(cause));
}

void Watchdog::warn_of_stride(double closing) {
  warned_of_stride_ = true;
  longest_stride_ = kInfinity;
  warnings_.push_back(
      fmt::format("from t = {:.6g} s things move by {:.3g} m in a step, more than the smallest radius, and "
                  "could pass through one "
                  "another; set a smaller world.step than {:.3g} s",
                  solver_.time(), closing, solver_.step()));
}

void Watchdog::warn_of_contact(double quickest) {
  warned_of_contact_ = true;
  quickest_allowed_ = kInfinity;
  warnings_.push_back(
      fmt::format("at t = {:.6g} s the run outgrew its step: a contact takes only about {:.0f} steps; set a "
                  "smaller world.step "
                  "than {:.3g} s",
                  solver_.time(), std::ceil(kPi / sqrt(quickest)), solver_.step()));
}

void Watchdog::warn_of_force(double quickest) {
  warned_of_force_ = true;
  warnings_.push_back(
      fmt::format("at t = {:.6g} s the run outgrew its step: a force changes the motion within {:.3g} s; set "
                  "a smaller world.step than {:.3g} s",
                  solver_.time(), solver_.step() / sqrt(quickest), solver_.step()));
}

// An unstable step throws spheres apart without ever reaching infinity. What gives it away is energy from
// nowhere.
void Watchdog::compare_energy() const {
  const Totals now = solver_.totals();
  const double supplied = at_start_.kinetic + at_start_.elastic +
                          max(0.0, at_start_.potential - now.potential) + max(0.0, now.work - at_start_.work);
  const double rounding = 1e-9 * (abs(now.potential) + abs(now.work));
  if (now.kinetic <= 2 * supplied + energy_floor_ + rounding) return;
  // The energy that new bonds release is booked as a negative loss.
  if (model_.materials.have_cohesion() &&
      now.kinetic <= 2 * (supplied + at_start_.dissipated - now.dissipated))
    return;
  fail_fastest("has gained speed that no force supplied");
}

}  // namespace trundle
