#include "io/sdf/link_forces.hpp"

#include <fmt/format.h>

#include "io/sdf/table_writer.hpp"

namespace trundle::sdf {
namespace {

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

// A formula does not know how a body is turned, so its inertia must not depend on that.
void write_angular_decay(const Link& link, const Element& share, double rate, Node& root, Report& report) {
  if (rate == 0 || link.is_point()) return;
  const Matrix3& inertia = link.inertial.inertia;
  const auto moments = eigenvalues(inertia);
  if (moments[2] - moments[0] > 1e-6 * moments[2])
    return report.reject_part(share, "an angular <velocity_decay> on a link whose moments of inertia differ");
  write_force(link, "_angular_decay", "torque", fmt::format("-{} kg*m^2/s * spin", rate * inertia.x.x), share,
              root);
}

}  // namespace

void write_link_forces(const Link& link, const Element& physics, Node& root, Report& report) {
  if (link.gravity) write_force(link, "_weightless", "force", "-mass * gravity", link.gravity, root);
  if (!link.decay) return;
  const Element linear = link.decay["linear"], angular = link.decay["angular"];
  if (const double rate = decay_rate(linear, physics); rate > 0)
    write_force(link, "_linear_decay", "force", fmt::format("-{} s^-1 * mass * velocity", rate), linear,
                root);
  write_angular_decay(link, angular, decay_rate(angular, physics), root, report);
}

}  // namespace trundle::sdf
