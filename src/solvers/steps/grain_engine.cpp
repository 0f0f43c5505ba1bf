#include "solvers/steps/grain_engine.hpp"

#include <algorithm>

namespace trundle {

GrainSurvey::GrainSurvey(const Particles& grains) {
  for (std::size_t i = 0; i < grains.size(); ++i) include(grains, i);
}

void GrainSurvey::include(const Particles& grains, std::size_t i) {
  const double radius = grains.radius(i);
  if (radius == 0) return;
  ++touching;
  diameters += 2 * radius;
  least_radius = min(least_radius, radius);
  if (!grains.is_fixed(i)) mass_times_radius += grains.mass[i] * radius;
}

void GrainSurvey::include(const GrainSurvey& other) {
  touching += other.touching;
  diameters += other.diameters;
  least_radius = min(least_radius, other.least_radius);
  mass_times_radius += other.mass_times_radius;
}

void ParticleBackend::visit_by_id(const Clock& clock, const SphereVisitor& visit) const {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order(size());
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = {report(i, clock).id, i};
  std::ranges::sort(order);
  for (const auto& [id, i] : order) visit(report(i, clock));
}

ContactList ParticleBackend::contact_list() const {
  std::vector<ContactReport> reports;
  add_contact_reports(reports);
  return {reports.size(), [all = std::move(reports)](std::size_t i) { return all[i]; }};
}

}  // namespace trundle
