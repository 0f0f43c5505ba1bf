#include "backends/probing.hpp"

namespace trundle {

[[gnu::flatten]] Probing::Probing(const Model& model, const Particles& particles,
                                  const std::function<std::optional<Vec3>(std::uint32_t)>& velocity_of)
    : model_(model), particles_(particles), places_(particles.size(), kNowhere) {
  std::vector<std::uint32_t> chosen;
  const auto holder_of = [&](std::uint32_t i) {
    const Clump* clump = particles.clump_of(i);
    return clump != nullptr ? Quad<double>{clump->position + lever_to_centre(model, *clump), clump->size}
                            : particles.position[i];
  };
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (!particles.stands_for_grain(i)) continue;
    const Quad<double> holder = holder_of(i);
    if (std::ranges::any_of(model.measures.probes,
                            [&](const Probe& probe) { return probe.may_reach(holder.xyz, holder.w); }))
      chosen.push_back(i);
  }
  grains_.reserve(chosen.size());
  for (const std::uint32_t i : chosen) {
    const std::optional<Vec3> velocity = velocity_of(i);
    if (!velocity) continue;
    const Quad<double> holder = holder_of(i);
    places_[i] = static_cast<std::uint32_t>(grains_.size());
    grains_.push_back({holder.xyz, *velocity, holder.w, particles.mass[i], grain_id(particles.id[i]),
                       particles.material(i)});
    if (const Clump* clump = particles.clump_of(i)) {
      grains_.back().clump = particles.owner[i];
      for (const std::uint32_t part : particles.parts_of(*clump)) places_[part] = places_[i];
    }
  }
}

void Probing::add_contacts(std::uint32_t particle, std::span<const SurfaceContact> contacts) {
  for (const SurfaceContact& contact : contacts)
    add_contact(particle, particles_.position[particle].xyz + contact.lever(), contact.total_force());
}

}  // namespace trundle
