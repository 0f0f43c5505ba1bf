#include "systems/watchdog.hpp"

#include <fmt/format.h>

#include "systems/overlap_report.hpp"
#include "trundle/errors.hpp"

namespace trundle {

void Watchdog::take_sizes(const ParticleSurvey& grains) {
  baseline_.least_radius = grains.least_radius;
  double mass_times_radius = grains.mass_times_radius;
  std::uint64_t touching = grains.touching;
  for (const Body& body : run_.state.bodies.all) {
    const double radius = body.contact_radius();
    if (radius == 0) continue;
    baseline_.least_radius = min(baseline_.least_radius, radius);
    ++touching;
    if (!body.fixed) mass_times_radius += body.mass * radius;
  }
  baseline_.energy_floor = 1e-30 + mass_times_radius * length(run_.model.world.gravity);
  const bool can_touch = touching > 1 || !run_.model.surfaces.empty();
  baseline_.longest_stride = can_touch && !baseline_.warned_of_stride ? baseline_.least_radius : kInfinity;
  // In radians of a contact's swing. A step that Trundle chose for a few balls promises more than one for
  // bulk.
  const bool is_bulk = grains.touching > 0;
  const double widest_angle = is_bulk || !run_.model.gaits.empty() || run_.model.world.step ? 0.8 : 0.15;
  baseline_.quickest_allowed = baseline_.warned_of_contact ? kInfinity : square(widest_angle);
}

void Watchdog::fail(const std::string& sphere, std::string_view cause) const {
  throw RunError(
      fmt::format("the run blew up at t = {:.6g} s (step {}): {} {}. Try a smaller world.step than {:.3g} s",
                  time_of(run_), run_.state.clock.count(), sphere, cause, run_.state.clock.tick()));
}

void Watchdog::fail(const Collapse& collapse) const {
  fail(collapse.sphere,
       fmt::format("has sunk to its centre into {}; the material may be too soft for this load or speed",
                   collapse.other));
}

void Watchdog::fail_fastest(std::string_view cause) const {
  std::uint64_t fastest = 0;
  double top = -1;
  for_each_sphere(run_, [&](const SphereReport& sphere) {
    const double speed =
        length(from_public(sphere.velocity)) + sphere.radius * length(from_public(sphere.spin));
    if (speed <= top || !std::isfinite(top)) return;
    top = speed;
    fastest = sphere.id;
  });
  const std::optional<std::uint32_t> body = run_.state.bodies.find(fastest);
  fail(body ? run_.state.bodies.all[*body].title() : "grain " + quoted_text(run_.model.grain_name(fastest)),
       std::isfinite(top) ? fmt::format("{} ({:.3g} m/s)", cause, top) : std::string(cause));
}

void Watchdog::warn_of_stride(double closing) {
  baseline_.warned_of_stride = true;
  baseline_.longest_stride = kInfinity;
  warnings_.push_back(
      fmt::format("from t = {:.6g} s things move by {:.3g} m in a step, more than the smallest radius, and "
                  "could pass through one "
                  "another; set a smaller world.step than {:.3g} s",
                  time_of(run_), closing, run_.state.clock.tick()));
}

void Watchdog::warn_of_contact(double quickest) {
  baseline_.warned_of_contact = true;
  baseline_.quickest_allowed = kInfinity;
  warnings_.push_back(
      fmt::format("at t = {:.6g} s the run outgrew its step: a contact takes only about {:.0f} steps; set a "
                  "smaller world.step "
                  "than {:.3g} s",
                  time_of(run_), std::ceil(kPi / sqrt(quickest)), run_.state.clock.tick()));
}

void Watchdog::warn_of_force(double quickest) {
  baseline_.warned_of_force = true;
  warnings_.push_back(
      fmt::format("at t = {:.6g} s the run outgrew its step: a force changes the motion within {:.3g} s; set "
                  "a smaller world.step than {:.3g} s",
                  time_of(run_), run_.state.clock.tick() / sqrt(quickest), run_.state.clock.tick()));
}

// An unstable step throws spheres apart without ever reaching infinity. What gives it away is energy from
// nowhere.
void Watchdog::compare_energy() const {
  const Totals now = totals_of(run_);
  if (is_bed(now)) baseline_.bed_overlap = max(baseline_.bed_overlap, mean_overlap(now));
  const double supplied = baseline_.totals.kinetic + baseline_.totals.elastic +
                          max(0.0, baseline_.totals.potential - now.potential) +
                          max(0.0, now.work - baseline_.totals.work);
  const double rounding = 1e-9 * (abs(now.potential) + abs(now.work));
  if (now.kinetic <= 2 * supplied + baseline_.energy_floor + rounding) return;
  // The energy that new bonds release is booked as a negative loss.
  if (run_.model.materials.have_cohesion() &&
      now.kinetic <= 2 * (supplied + baseline_.totals.dissipated - now.dissipated))
    return;
  fail_fastest("has gained speed that no force supplied");
}

}  // namespace trundle
