#include "io/sdf/contact.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace trundle::sdf {
namespace {

// Gazebo takes a negative coefficient as infinite. Scenes hold finite numbers, and nothing slides at this
// one.
double read_coefficient(const Element& element, double otherwise) {
  constexpr double kEndlessFriction = 1e6;
  const double value = element.number_or(otherwise);
  return value < 0 ? kEndlessFriction : value;
}

void read_sliding(const Element& friction, Report& report, SurfaceParameters& surface) {
  const Element ode = friction["ode"];
  surface.mu = read_coefficient(ode["mu"], surface.mu);
  if (!ode["mu2"].text().empty()) surface.mu2 = read_coefficient(ode["mu2"], 0);
  for (const Element& slip : {ode["slip1"], ode["slip2"], friction["torsional"]["ode"]["slip"]}) {
    if (slip.number_or(0) != 0 && max(surface.mu, surface.mu2.value_or(0)) > 0)
      report.warn(slip, "force-dependent slip is not used: contacts stick until they slide");
  }
}

// Gazebo too passes over what is written for an engine that the world does not use.
void check_other_engines(const Element& element, double mu, const std::string& engine, Report& report) {
  const auto pass_over = [&](const Element& part, std::string_view owner, std::string_view advice) {
    if (engine == owner) {
      report.reject_part(
          part, fmt::format("{}'s <{}>, as only ODE's contacts are read{}", owner, part.tag(), advice));
    } else {
      report.warn(part, fmt::format("{0}'s <{1}> has no effect, as the <physics> is not of type {0}{2}",
                                    owner, part.tag(), advice));
    }
  };
  const Element bullet = element["friction"]["bullet"];
  for (const Element& friction : {bullet["friction"], bullet["friction2"]}) {
    if (friction.number_or(mu) != mu) pass_over(friction, "bullet", "; set <ode><mu>");
  }
  if (bullet["rolling_friction"].number_or(0) != 0)
    pass_over(bullet["rolling_friction"], "bullet",
              "; set 'rolling_friction' in the scene's [contact] table");
  if (element["soft_contact"]["dart"]) pass_over(element["soft_contact"], "dart", "");
}

void read_torsion(const Element& torsional, SurfaceParameters& surface) {
  surface.torsion = read_coefficient(torsional["coefficient"], surface.torsion);
  surface.use_patch_radius = torsional["use_patch_radius"].flag_or(surface.use_patch_radius);
  surface.patch_radius = torsional["patch_radius"].number_or(0, Range::kNotNegative);
  surface.surface_radius = torsional["surface_radius"].number_or(0, Range::kNotNegative);
}

std::uint32_t read_bitmask(const Element& element, std::uint32_t otherwise) {
  const std::string text = element.text();
  if (text.empty()) return otherwise;
  char* end = nullptr;
  const long long mask =
      std::strtoll(text.c_str(), &end, text.starts_with("0x") || text.starts_with("0X") ? 16 : 10);
  if (*end != '\0' || mask < 0 || mask > 0xFFFF'FFFF)
    element.refuse(quoted_text(text) + " is not a mask of 32 bits, such as 0x01 or 65535");
  return static_cast<std::uint32_t>(mask);
}

void read_normal(const Element& contact, SurfaceParameters& surface) {
  surface.kp = contact["ode"]["kp"].number_or(surface.kp, Range::kPositive);
  surface.elastic_modulus = max(0.0, contact["elastic_modulus"].number_or(0));  // SDF's default is -1.
  surface.poissons_ratio = contact["poissons_ratio"].number_or(surface.poissons_ratio);
  surface.bitmask = read_bitmask(contact["collide_bitmask"], surface.bitmask);
  surface.category = read_bitmask(contact["category_bitmask"], surface.bitmask);
  if (contact["collide_without_contact"].flag_or(false)) surface.bitmask = surface.category = 0;
}

// 1 / (1/a + 1/b), in which a zero counts as missing.
double in_series(double a, double b) { return a == 0 || b == 0 ? a + b : 1 / (1 / a + 1 / b); }

}  // namespace

SurfaceParameters read_surface(const Element& element, const std::string& engine, Report& report) {
  SurfaceParameters surface;
  read_sliding(element["friction"], report, surface);
  read_torsion(element["friction"]["torsional"], surface);
  read_normal(element["contact"], surface);
  const Element bounce = element["bounce"];
  surface.restitution = bounce["restitution_coefficient"].number_or(0, Range::kZeroToOne);
  surface.bounce_threshold = bounce["threshold"].number_or(surface.bounce_threshold);
  check_other_engines(element, surface.mu, engine, report);
  return surface;
}

Contact mix(const SurfaceParameters& a, const SurfaceParameters& b) {
  Contact contact{.friction = min(a.mu, b.mu), .use_patch_radius = a.use_patch_radius && b.use_patch_radius};
  contact.radius = contact.use_patch_radius ? max(a.patch_radius, b.patch_radius)
                                            : in_series(a.surface_radius, b.surface_radius);
  if (contact.radius > 0) contact.twisting_friction = min(a.torsion, b.torsion);
  if (a.elastic_modulus == 0 || b.elastic_modulus == 0) contact.stiffness = in_series(a.kp, b.kp);
  // No impact reaches the default threshold, and ODE never bounces with a negative one.
  const double threshold = min(a.bounce_threshold, b.bounce_threshold);
  if (threshold >= 0 && threshold < SurfaceParameters{}.bounce_threshold)
    contact.restitution = min(a.restitution, b.restitution);
  if (contact.restitution > 0) contact.bounce_threshold = threshold;
  return contact;
}

}  // namespace trundle::sdf
