#include "solvers/steps/grain_engine.hpp"

namespace trundle {

GrainSurvey::GrainSurvey(const Grains& grains) {
  for (std::size_t i = 0; i < grains.size(); ++i) {
    const double radius = grains.radius(i);
    if (radius == 0) continue;
    ++touching;
    diameters += 2 * radius;
    least_radius = min(least_radius, radius);
    if (!grains.is_fixed(i)) mass_times_radius += grains.mass[i] * radius;
  }
}

void GrainSurvey::include(const GrainSurvey& other) {
  touching += other.touching;
  diameters += other.diameters;
  least_radius = min(least_radius, other.least_radius);
  mass_times_radius += other.mass_times_radius;
}

}  // namespace trundle
