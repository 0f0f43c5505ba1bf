#include "backends/particle_backend.hpp"

namespace trundle {

void ParticleBackend::visit_by_id(const SphereVisitor& visit) const {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  order.reserve(size());
  for (std::uint32_t i = 0; i < size(); ++i) {
    if (const SphereReport particle = report(i); !particle.is_part) order.emplace_back(particle.id, i);
  }
  std::ranges::sort(order);
  for (const auto& [id, i] : order) visit(report(i));
}

void ParticleBackend::pack(State& copy) {
  ChunkWriter writer(appender(copy.packed_particles));
  save(writer);
  serialise_lists(writer);
  writer.finish();
}

void ParticleBackend::unpack(State& state) {
  ChunkReader reader(std::exchange(state.packed_particles, {}));
  restore(reader);
  serialise_lists(reader);
}

// The kernels keep no force of a single contact. But with no time elapsed, the laws give the last step's
// again.
[[gnu::flatten]] ContactReport report_of_pair(const Model& model, const Particles& grains,
                                              std::uint32_t first, std::uint32_t second,
                                              laws::History<double> history) {
  const PeriodicCell& cell = model.world.cell;
  Sphere a = grains.sphere(first), b = grains.sphere(second);
  const Vec3 start = cell.wrap(a.position), offset = cell.shortest(a.position - b.position),
             normal = normalized(offset);
  a.inverse_mass = grains.felt_inverse_mass(model, first, normal);
  b.inverse_mass = grains.felt_inverse_mass(model, second, normal);
  const PairLaw& pair = model.materials.pair(a.material, b.material);
  const auto touch = laws::touch_of_spheres(a.side(), b.side(), normal, depth_between(cell, a, b), 0.0);
  const auto force = laws::evaluate(pair.law, pair.features, touch,
                                    pair.spring(touch.radius, touch.depth, touch.closing_speed),
                                    laws::between_spheres(touch, 0.0, history), history)
                         .force;
  return {start,
          start - offset,
          start - laws::arm(a.radius, touch.depth) * normal,
          force.elastic * normal + force.lossy,
          normal,
          grain_id(grains.id[first]),
          grain_id(grains.id[second])};
}

}  // namespace trundle
