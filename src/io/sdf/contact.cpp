#include "io/sdf/contact.hpp"

#include <cstdlib>

namespace trundle::sdf {
namespace {

// Gazebo bounces only above the threshold. Trundle has none, so one that ordinary impacts pass counts as
// zero.
constexpr double kReachableThreshold = 10;

// Gazebo takes a negative coefficient as infinite. Scenes hold finite numbers, and nothing slides at this
// one.
double read_coefficient(const Element& element, double otherwise) {
  constexpr double kEndlessFriction = 1e6;
  const double value = element.number_or(otherwise);
  return value < 0 ? kEndlessFriction : value;
}

void read_sliding(const Element& friction, Report& report, SurfaceParameters& surface) {
  const Element ode = friction["ode"], bullet = friction["bullet"];
  surface.mu = read_coefficient(ode["mu"], surface.mu);
  surface.mu2 = read_coefficient(ode["mu2"], surface.mu2);
  for (const Element& slip : {ode["slip1"], ode["slip2"], friction["torsional"]["ode"]["slip"]}) {
    if (slip.number_or(0) != 0)
      report.warn(slip, "force-dependent slip is dropped: contacts stick until they slide");
  }
  if (bullet["friction"].number_or(surface.mu) != surface.mu)
    report.warn(bullet["friction"],
                "Bullet's <friction> is dropped: <ode><mu> is used, as in Gazebo Classic");
  if (bullet["rolling_friction"].number_or(0) != 0) {
    report.warn(
        bullet["rolling_friction"],
        "Bullet's <rolling_friction> is dropped; set 'rolling_friction' in the scene's [contact] table");
  }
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

void read_normal(const Element& contact, Report& report, SurfaceParameters& surface) {
  surface.kp = contact["ode"]["kp"].number_or(surface.kp, Range::kPositive);
  surface.elastic_modulus = max(0.0, contact["elastic_modulus"].number_or(0));  // SDF's default is -1.
  surface.poissons_ratio = contact["poissons_ratio"].number_or(surface.poissons_ratio);
  surface.bitmask = read_bitmask(contact["collide_bitmask"], surface.bitmask);
  if (read_bitmask(contact["category_bitmask"], surface.bitmask) != surface.bitmask)
    report.warn(contact["category_bitmask"],
                "<category_bitmask> is dropped: <collide_bitmask> alone says what touches");
  if (contact["collide_without_contact"].flag_or(false)) surface.bitmask = 0;
}

// 1 / (1/a + 1/b), in which a zero counts as missing.
double in_series(double a, double b) { return a == 0 || b == 0 ? a + b : 1 / (1 / a + 1 / b); }

}  // namespace

SurfaceParameters read_surface(const Element& element, Report& report) {
  SurfaceParameters surface;
  read_sliding(element["friction"], report, surface);
  read_torsion(element["friction"]["torsional"], surface);
  read_normal(element["contact"], report, surface);
  const Element bounce = element["bounce"];
  surface.restitution = bounce["restitution_coefficient"].number_or(0, Range::kZeroToOne);
  surface.bounce_threshold = bounce["threshold"].number_or(surface.bounce_threshold);
  if (element["soft_contact"]["dart"])
    report.warn(element["soft_contact"], "<soft_contact> is dropped: links are rigid");
  return surface;
}

Contact mix(const SurfaceParameters& a, const SurfaceParameters& b) {
  Contact contact{.friction = min(a.mu, b.mu),
                  .cross_friction = min(a.mu2, b.mu2),
                  .use_patch_radius = a.use_patch_radius && b.use_patch_radius};
  contact.radius = contact.use_patch_radius ? max(a.patch_radius, b.patch_radius)
                                            : in_series(a.surface_radius, b.surface_radius);
  if (contact.radius > 0) contact.twisting_friction = min(a.torsion, b.torsion);
  if (a.elastic_modulus == 0 || b.elastic_modulus == 0) contact.stiffness = in_series(a.kp, b.kp);
  if (min(a.bounce_threshold, b.bounce_threshold) < kReachableThreshold)
    contact.restitution = min(a.restitution, b.restitution);
  return contact;
}

}  // namespace trundle::sdf
