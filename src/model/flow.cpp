#include "model/model.hpp"

namespace trundle {

void Source::add_grain(std::uint64_t id, const Vec3& position, double radius, Particles& grains) const {
  grains.position.push_back({position, radius});
  grains.velocity.push_back({velocity, 1 / mass_of(radius)});
  grains.spin.push_back({{}, static_cast<double>(material)});
  grains.mass.push_back(mass_of(radius));
  grains.id.push_back(id);
}

Particles grains_to_come(const Model& model) {
  Particles grains;
  for (const Source& source : model.sources) {
    std::uint64_t id = model.grain_sets[source.grain_set].first_id;
    const auto& [low, high] = source.region.bounds();
    // The two smallest touch, for the sake of forces between pairs.
    const double least = source.sizes.least(), most = source.sizes.most();
    source.add_grain(id++, high, least, grains);
    source.add_grain(id++, high - Vec3{2 * least, 0, 0}, least, grains);
    source.add_grain(id++, low, most, grains);
    source.add_grain(id++, low + Vec3{0, 2 * most, 0}, most, grains);
  }
  return grains;
}

}  // namespace trundle
