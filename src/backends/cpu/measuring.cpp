// What the CPU backend tells of the loads on surfaces, and of the grains in probes.
#include "backends/cpu/cpu_backend.hpp"
#include "backends/probing.hpp"
#include "contact/surface_load.hpp"

namespace trundle {
namespace {

// A block touches few of a scene's surfaces, and mostly the same one many times over.
struct BlockLoads {
  std::vector<std::pair<std::uint32_t, SurfaceSum>> sums;
  std::vector<Spot> spots;
};

[[gnu::flatten]] void sum_block(const State& state, const SurfaceBlock& block, BlockLoads& loads) {
  std::uint32_t surface = 0;
  SurfaceSum sum;
  for (const NearParticle& near : block.near) {
    for (const SurfaceContact& contact : block.contacts_of(near)) {
      if (contact.surface != surface)
        loads.sums.emplace_back(std::exchange(surface, contact.surface), std::exchange(sum, {}));
      const SurfaceSum own =
          sum_of(state.surfaces.bodies[surface], state.particles.position[near.particle].xyz, contact);
      sum.load.include(own.load);
      sum.power += own.power;
    }
  }
  loads.sums.emplace_back(surface, sum);
}

[[gnu::flatten]] void list_spots(const Model& model, const State& state, const SurfaceBlock& block,
                                 std::vector<Spot>& spots) {
  const Surfaces& surfaces = state.surfaces;
  spots.reserve(block.near.size());
  for (const NearParticle& near : block.near) {
    for (const SurfaceContact& contact : block.contacts_of(near)) {
      const std::uint32_t k = contact.surface;
      if (model.measures.map_of(k) == nullptr) continue;
      const Sphere sphere = state.particles.sphere(near.particle);
      spots.push_back(spot_of(contact, sphere.position,
                              relative_motion(surfaces.bodies[k], state.clock, sphere, contact),
                              surfaces.placed[k].pose, mesh_of((*surfaces.shapes)[k]),
                              std::span(block.faces).subspan(near.first_face, near.faces)));
    }
  }
  find_triangles(model.measures, spots);
}

}  // namespace

LoadSample CpuBackend::sample_loads(bool with_spots) const {
  std::vector<BlockLoads> blocks(contacts_.surfaces.size());
  workers_.for_each(blocks.size(), [&](std::size_t b) {
    sum_block(state_, contacts_.surfaces[b], blocks[b]);
    if (with_spots) list_spots(model_, state_, contacts_.surfaces[b], blocks[b].spots);
  });
  LoadSample sample{std::vector<SurfaceSum>(model_.surfaces.size())};
  for (const BlockLoads& block : blocks) {
    for (const auto& [surface, sum] : block.sums) sample.surfaces[surface].include(sum);
    sample.spots.insert(sample.spots.end(), block.spots.begin(), block.spots.end());
  }
  return sample;
}

// A block adds to its own spheres, and leaves the rest to be added in order.
std::vector<ProbedGrain> CpuBackend::probed_grains() const {
  struct Left {
    std::uint32_t particle;
    Vec3 point, force;
  };
  Probing probing(model_, grains_, [&](std::uint32_t i) {
    return is_ghost(i) ? std::nullopt : std::optional(motion_now(i).first.velocity);
  });
  std::vector<std::vector<Left>> left(contacts_.cuts.count());
  workers_.for_each(left.size(), [&](std::size_t b) {
    const auto add = [&](std::uint32_t i, const Vec3& point, const Vec3& force) {
      if (contacts_.cuts.of(i) == b && grains_.clump_of(i) == nullptr)
        return probing.add_contact(i, point, force);
      if (probing.place_of(i) != Probing::kNowhere) left[b].push_back({i, point, force});
    };
    pairs_->for_each_contact(b, [&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
      if (!probing.has_either(i, j)) return;
      const ContactReport contact = report_of_pair(model_, grains_, i, j, history);
      add(i, contact.point, contact.force);
      add(j, contact.point, -contact.force);
    });
  });
  for (const std::vector<Left>& of_block : left) {
    for (const auto& [particle, point, force] : of_block) probing.add_contact(particle, point, force);
  }
  for_each_touching(
      [&](std::uint32_t i, std::span<const SurfaceContact> contacts) { probing.add_contacts(i, contacts); });
  return probing.take();
}

}  // namespace trundle
