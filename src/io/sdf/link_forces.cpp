#include "io/sdf/link_forces.hpp"

#include <fmt/core.h>

#include "io/sdf/table_writer.hpp"

namespace trundle::sdf {
namespace {

constexpr const char* kOffCentre = " on a link whose centre of mass is off the centre of its shape";

// A [force] acts at the shape's centre, which for a clump is the link's origin.
bool force_would_turn(const Link& link) {
  constexpr double kRounding = 1e-12;
  if (link.collisions.empty() || link.rail) return false;
  const Vec3 centre = link.collisions.size() == 1 ? link.collisions[0].pose.position : Vec3{};
  return length(link.inertial.centre - centre) > kRounding;
}

void write_force(const Link& link, const char* ending, const char* key, const std::string& formula,
                 const Element& source, Node& root) {
  TableWriter table(root, {"force", link.name + ending}, source);
  table.set(key, formula);
  table.set("on", link.name);
}

// In 1/s. ODE takes this share off the velocity in each of its steps.
double decay_rate(const Element& share, const Element& physics) {
  constexpr double kGazeboStep = 0.001;
  const double value = share.number_or(0, Range::kNotNegative);
  if (value == 0) return 0;
  if (value >= 1) share.refuse(fmt::format("must be below 1, but is {}", value));
  return -std::log1p(-value) / physics["max_step_size"].number_or(kGazeboStep, Range::kPositive);
}

void write_linear_decay(const Link& link, const Element& share, double rate, Node& root, Report& report) {
  if (rate == 0) return;
  if (force_would_turn(link))
    return report.reject_part(share, std::string("a linear <velocity_decay>") + kOffCentre);
  write_force(link, "_linear_decay", "force", fmt::format("-{} s^-1 * mass * velocity", rate), share, root);
}

// A formula does not know how a body is turned, so its inertia must not depend on that.
void write_angular_decay(const Link& link, const Element& share, double rate, Node& root, Report& report) {
  if (rate == 0 || link.collisions.empty() || link.rail) return;
  const Matrix3& inertia = link.inertial.inertia;
  const auto moments = eigenvalues(inertia);
  if (moments[2] - moments[0] > 1e-6 * moments[2])
    return report.reject_part(share, "an angular <velocity_decay> on a link whose moments of inertia differ");
  write_force(link, "_angular_decay", "torque", fmt::format("-{} kg*m^2/s * spin", rate * inertia.x.x), share,
              root);
}

}  // namespace

void write_link_forces(const Link& link, const Element& physics, Node& root, Report& report) {
  const Element gravity = link.frame->element["gravity"], decay = link.frame->element["velocity_decay"];
  write_linear_decay(link, decay["linear"], decay_rate(decay["linear"], physics), root, report);
  write_angular_decay(link, decay["angular"], decay_rate(decay["angular"], physics), root, report);
  if (gravity.flag_or(true)) return;
  if (force_would_turn(link))
    return report.reject_part(gravity, std::string("a false <gravity>") + kOffCentre);
  write_force(link, "_weightless", "force", "-mass * gravity", gravity, root);
}

}  // namespace trundle::sdf
