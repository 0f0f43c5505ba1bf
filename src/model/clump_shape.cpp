#include "model/clump_shape.hpp"

namespace trundle {

ClumpShape::ClumpShape(const BodyShape& clump) {
  const double scale = 1 / clump.radius();
  const MassDistribution even = clump.mass_distribution();
  centre = -scale * even.centre;
  volume = scale * scale * scale * even.volume;
  inertia.tensor = (scale * scale) * even.inertia_per_mass;
  inertia.inverse = inverse(inertia.tensor);
  least_radius = scale * clump.contact_radius();
  for (const auto& [place, radius] : clump.spheres()) {
    spheres.push_back({scale * (place - even.centre), scale * radius});
    most_mobility = max(most_mobility, 1 + most_turning_mobility(spheres.back().xyz, inertia.inverse));
  }
}

}  // namespace trundle
