#include "backends/cpu/particle_surfaces.hpp"

#include "contact/body_friction.hpp"
#include "contact/follow.hpp"
#include "core/release_memory.hpp"

namespace trundle {

namespace {

// A particle's contacts, as a list that can grow. If it must, it moves to the end of the block's.
class ContactSlots {
 public:
  ContactSlots(std::vector<SurfaceContact>& all, NearParticle& near) : all_(all), near_(near) {}

  [[nodiscard]] std::size_t size() const { return near_.contacts; }
  SurfaceContact& operator[](std::size_t k) const { return all_[near_.first_contact + k]; }

  void emplace_back() {
    if (near_.contacts == near_.room) {
      const auto first = static_cast<std::uint32_t>(all_.size());
      near_.room = 2 * near_.room + 1;
      all_.resize(first + near_.room);
      std::copy_n(&all_[near_.first_contact], near_.contacts, &all_[first]);
      near_.first_contact = first;
    }
    (*this)[near_.contacts++] = {};
  }

 private:
  std::vector<SurfaceContact>& all_;
  NearParticle& near_;
};

// Inlined, it would be looked up again in every round of a loop.
template <class Scratch>
[[gnu::noinline]] Scratch& own_scratch() {
  thread_local Scratch scratch;
  return scratch;
}

}  // namespace

// A grid has about as many cells as there are particles, so it costs as much to make as a few lists do.
void ParticleSurfaces::prepare_grids() {
  constexpr std::size_t kFewestParticles = 64, kCellsForEach = 4, kMostCells = 1 << 22;
  if (grains_.size() < std::max(kFewestParticles, 2 * grids_made_for_)) return;
  grids_made_for_ = grains_.size();
  const ParticleSurvey survey = survey_of(grains_);
  if (survey.touching == 0) return;
  const double reach = (0.6 + Skin::kMostShare) * survey.diameters / static_cast<double>(survey.touching);
  const std::vector<Shape>& shapes = *state_.surfaces.shapes;
  const auto meshes =
      std::ranges::count_if(shapes, [](const Shape& shape) { return mesh_of(shape) != nullptr; });
  grids_.assign(shapes.size(), std::nullopt);
  workers_.for_each(shapes.size(), [&](std::size_t k) {
    if (const MeshView* mesh = mesh_of(shapes[k]))
      grids_[k].emplace(*mesh, reach, 1 + std::min(kMostCells, kCellsForEach * grains_.size()) / meshes);
  });
}

inline void ParticleSurfaces::list_faces(std::uint32_t particle, std::vector<Face>& faces) const {
  const Surfaces& surfaces = state_.surfaces;
  const Vec3& centre = grains_.position[particle].xyz;
  const double reach = grains_.radius(particle) + contacts_.skin;
  for (const std::uint32_t surface : surfaces.tree.near(centre, reach)) {
    const PlacedSurface& placed = surfaces.placed[surface];
    if (!placed.exists || surfaces.is_passed(grains_.id[particle], surface)) continue;
    if (grids_.empty() || !grids_[surface]) {
      for_each_face_near(surface, (*surfaces.shapes)[surface], placed, centre, reach,
                         [&](const Face& face) { faces.push_back(face); });
      continue;
    }
    placed.images.for_each_near(centre, reach, [&](const Vec3& shift) {
      grids_[surface]->for_each_near(placed.pose.to_local(centre + shift), reach,
                                     [&](std::uint32_t face) { faces.push_back({surface, face, shift}); });
    });
  }
}

[[gnu::flatten]] void ParticleSurfaces::list_block(std::size_t b, std::span<const Carried> carried,
                                                   std::span<const std::uint8_t> is_ghost) {
  SurfaceBlock& block = contacts_.surfaces[b];
  block.near.clear();
  block.faces.clear();
  block.contacts.clear();
  auto old = std::ranges::lower_bound(carried, contacts_.cuts.begin(b), {}, &Carried::particle);
  for (std::uint32_t i = contacts_.cuts.begin(b); i < contacts_.cuts.end(b); ++i) {
    const std::span<const SurfaceContact> own =
        old != carried.end() && old->particle == i ? old++->contacts : std::span<const SurfaceContact>();
    if (grains_.is_fixed(i) || grains_.radius(i) == 0 || (!is_ghost.empty() && is_ghost[i] != 0)) continue;
    const auto first_face = static_cast<std::uint32_t>(block.faces.size());
    list_faces(i, block.faces);
    const auto faces = static_cast<std::uint32_t>(block.faces.size() - first_face),
               count = static_cast<std::uint32_t>(own.size());
    if (faces == 0 && count == 0) continue;
    block.near.push_back(
        {i, first_face, faces, static_cast<std::uint32_t>(block.contacts.size()), count, count});
    block.contacts.insert(block.contacts.end(), own.begin(), own.end());
  }
}

void ParticleSurfaces::make_cache(std::size_t b) {
  const SurfaceBlock& block = contacts_.surfaces[b];
  Cache& cache = caches_[b];
  cache.features = {};
  cache.footholds.clear();
  cache.foothold_ends.clear();
  const PairLaw* last = nullptr;
  bool has_many_faces = false, has_many_pairs = false;
  for (const NearParticle& near : block.near) {
    for (std::uint32_t k = near.first_face; k < near.first_face + near.faces; ++k) {
      const Face& face = block.faces[k];
      if (k == near.first_face || face.surface != block.faces[k - 1].surface ||
          face.shift != block.faces[k - 1].shift) {
        cache.footholds.emplace_back(face, k, (*state_.surfaces.shapes)[face.surface],
                                     state_.surfaces.placed[face.surface].pose,
                                     state_.surfaces.bodies[face.surface].moves);
        const PairLaw* pair = &model_.materials.pair(grains_.material(near.particle),
                                                     state_.surfaces.bodies[face.surface].material);
        has_many_pairs = has_many_pairs || (last != nullptr && pair != last);
        if (std::exchange(last, pair) != pair) cache.features |= pair->features;
      }
      cache.footholds.back().add_face();
    }
    cache.foothold_ends.push_back(static_cast<std::uint32_t>(cache.footholds.size()));
    has_many_faces = has_many_faces || near.faces > CloseFaces::kFewFaces;
  }
  cache.only_pair = has_many_pairs ? nullptr : last;
  cache.close.clear();
  cache.close.resize(has_many_faces ? block.near.size() : 0);
}

void ParticleSurfaces::rebuild_neighbours(std::span<const std::uint32_t> places,
                                          std::span<const std::uint8_t> is_ghost) {
  before_.swap(contacts_.surfaces);
  contacts_.surfaces.resize(contacts_.cuts.count());
  caches_.resize(contacts_.surfaces.size());
  if (state_.surfaces.empty()) return;
  any_moves_ = state_.surfaces.any_moves();
  prepare_grids();
  std::vector<Carried> carried;
  for (const SurfaceBlock& block : before_) {
    for (const NearParticle& near : block.near) {
      if (near.contacts > 0)
        carried.push_back({places.empty() ? near.particle : places[near.particle], block.contacts_of(near)});
    }
  }
  std::ranges::sort(carried, {}, &Carried::particle);
  workers_.for_each(contacts_.surfaces.size(), [&](std::size_t b) {
    list_block(b, carried, is_ghost);
    make_cache(b);
    if (places.empty()) contacts_.surfaces[b].plans = before_[b].plans;
  });
  if (grains_.clumps.empty()) return;
  before_.clear();  // With clumps, memory counts for more than the time to get it.
  release_memory(grains_.size());
}

// True if the particle touches nothing, or just the face that it did. It then has what `find_contacts` would
// give.
inline bool ParticleSurfaces::follow_foothold(SurfaceBlock& block, Cache& cache, std::uint32_t k) const {
  NearParticle& near = block.near[k];
  const auto [centre, radius] = grains_.position[near.particle];
  const Face* touched = nullptr;
  Vec3 normal{};
  double depth = 0;
  for (std::uint32_t f = k == 0 ? 0 : cache.foothold_ends[k - 1]; f < cache.foothold_ends[k]; ++f) {
    double own_depth = 0;
    if (!cache.footholds[f].touch(centre, radius, block.faces.data(), own_depth, normal)) return false;
    if (own_depth == 0) continue;
    if (touched != nullptr) return false;
    touched = &cache.footholds[f].face();
    depth = own_depth;
  }
  if (touched == nullptr) {
    near.contacts = 0;
    return true;
  }
  if (near.contacts != 1) return false;
  SurfaceContact& contact = block.contacts[near.first_contact];
  if (!(dot(contact.normal, normal) > kSameContact)) return false;
  contact.normal = normal;
  contact.depth = depth;
  contact.shift = touched->shift;
  contact.surface = touched->surface;
  return true;
}

[[gnu::noinline, gnu::flatten]] void ParticleSurfaces::find_contacts(SurfaceBlock& block, Cache& cache,
                                                                     std::uint32_t k) const {
  NearParticle& near = block.near[k];
  const Quad<double>& sphere = grains_.position[near.particle];
  std::span<const Face> faces(block.faces.data() + near.first_face, near.faces);
  if (near.faces > CloseFaces::kFewFaces) {
    if (k + 4 < block.near.size()) cache.close[k + 4].prefetch_list();
    if (k + 2 < block.near.size()) cache.close[k + 2].prefetch_triangles();
    faces = cache.close[k].among(faces, state_.surfaces, sphere);
  }
  Manifold& manifold = own_scratch<Manifold>();
  manifold.clear();
  collide(sphere.xyz, sphere.w, state_.surfaces.set_of(faces), manifold);
  if (!manifold.empty()) {
    ContactSlots slots(block.contacts, near);
    follow_manifold(slots, manifold, faces.data());
  }
  near.contacts = static_cast<std::uint32_t>(manifold.size());
}

SurfaceInput ParticleSurfaces::input_for(const Cache& cache) const {
  return {&grains_,       &contacts_, state_.surfaces.bodies.data(), &model_.materials, cache.only_pair,
          cache.features, any_moves_, model_.world.gravity,          state_.clock};
}

// Chooses the friction of a particle's contacts, and gives them to the kernels.
inline void ParticleSurfaces::add_rows(SurfaceBlock& block, Cache& cache, std::uint32_t k, Rows& rows) const {
  const NearParticle& near = block.near[k];
  if (near.contacts == 0) return;
  const std::uint32_t i = near.particle;
  const Clump* clump = grains_.clump_of(i);
  const bool is_alone = clump != nullptr ? clump->is_alone : contacts_.is_untouched(i);
  const std::span<SurfaceContact> contacts = block.contacts_of(near);
  const auto add_plan = [&] {
    block.plans.emplace_back().particle = i;
    return static_cast<std::uint32_t>(block.plans.size() - 1);
  };
  if (contacts.size() == 1 && clump == nullptr) [[likely]] {
    choose_friction(is_alone, contacts[0]);
    contacts[0].inverse_mass = grains_.velocity[i].w;
    return contacts[0].is_rigid ? cache.rolling.add(contacts[0], i, add_plan())
                                : rows.lone.add(contacts[0], i);
  }
  for (SurfaceContact& contact : contacts) {
    choose_friction(is_alone, contact);
    contact.inverse_mass = grains_.felt_inverse_mass(model_, i, contact.normal);
  }
  const bool has_rigid = count_rigid(contacts) > 0;
  if (contacts.size() == 1 && !has_rigid) return rows.lone.add(contacts[0], i);
  share_mass(contacts);
  for (SurfaceContact& contact : contacts) rows.shared[contact.is_rigid ? 1 : 0].add(contact, i);
  rows.sharing.push_back(k);
  if (has_rigid) cache.rigid.emplace_back(k, clump == nullptr ? add_plan() : 0);
}

[[gnu::flatten]] StiffnessRate ParticleSurfaces::add_forces(std::size_t b) {
  SurfaceBlock& block = contacts_.surfaces[b];
  Cache& cache = caches_[b];
  Rows& scratch = own_scratch<Rows>();
  const auto count = static_cast<std::uint32_t>(block.near.size());
  // Rows point to contacts, so they are made again in the rare step in which a new one has moved them all.
  for (bool have_moved = true; have_moved;) {
    cache.rigid.clear();
    block.plans.clear();
    scratch.sharing.clear();
    for (SurfaceRows* rows : {&cache.rolling, &scratch.lone, scratch.shared.data(), &scratch.shared[1]})
      rows->rows.clear();
    const std::size_t capacity = block.contacts.capacity();
    for (std::uint32_t k = 0; k < count; ++k) {
      if (!follow_foothold(block, cache, k)) find_contacts(block, cache, k);
      add_rows(block, cache, k, scratch);
    }
    have_moved = block.contacts.capacity() != capacity;
  }
  if (count == 0) return {};
  const SurfaceInput input = input_for(cache);
  StiffnessRate quickest = kernels_.evaluate(input, scratch.lone, laws::FrictionKind::kElastic);
  kernels_.add_loads(input, scratch.lone);
  const bool has_forces = !model_.forces.empty();
  quickest.include(has_forces ? kernels_.evaluate(input, cache.rolling, laws::FrictionKind::kRigid)
                              : kernels_.evaluate_and_resist(input, cache.rolling, block.plans.data()));
  kernels_.add_loads(input, cache.rolling);
  if (!has_forces) cache.rolling.rows.clear();
  quickest.include(kernels_.evaluate(input, scratch.shared[0], laws::FrictionKind::kElastic));
  quickest.include(kernels_.evaluate(input, scratch.shared[1], laws::FrictionKind::kRigid));
  for (const std::uint32_t k : scratch.sharing) {
    const NearParticle& near = block.near[k];
    contacts_.set_load(near.particle, contacts_.load(near.particle) += load_of(block.contacts_of(near)));
  }
  return quickest;
}

[[gnu::flatten]] void ParticleSurfaces::resist_spheres(std::size_t b) {
  SurfaceBlock& block = contacts_.surfaces[b];
  Cache& cache = caches_[b];
  const Clock& clock = state_.clock;
  if (!cache.rolling.rows.empty()) {
    kernels_.solve_friction(input_for(cache), cache.rolling, block.plans.data());
    kernels_.add_loads(input_for(cache), cache.rolling);
  }
  for (const auto& [k, plan] : cache.rigid) {
    const std::uint32_t i = block.near[k].particle;
    if (grains_.clump_of(i) != nullptr) continue;
    const std::span<SurfaceContact> contacts = block.contacts_of(block.near[k]);
    Load load = contacts_.load(i);
    if (contacts_.is_mixed) load += lost_in_single_precision(load_of(contacts));
    const Sphere sphere = grains_.sphere(i);
    Motion& next = block.plans[plan].next = kicked(sphere, load, model_.world.gravity, clock.kick());
    resist_rigidly(state_.surfaces.bodies.data(), clock, sphere, contacts, load, next);
    contacts_.set_load(i, load);
  }
}

// A clump's parts may lie in several blocks, so they are brought together first.
void ParticleSurfaces::resist_clumps() {
  struct Part {
    std::uint32_t owner, particle;
    std::span<SurfaceContact> contacts;
  };
  std::vector<Part> parts;
  for (std::size_t b = 0; b < caches_.size(); ++b) {
    for (const auto& [k, plan] : caches_[b].rigid) {
      const NearParticle& near = contacts_.surfaces[b].near[k];
      if (grains_.clump_of(near.particle) != nullptr)
        parts.push_back(
            {grains_.owner[near.particle], near.particle, contacts_.surfaces[b].contacts_of(near)});
    }
  }
  std::ranges::stable_sort(parts, {}, &Part::owner);
  const auto resist = [&](std::span<const Part> own) {
    Clump& clump = grains_.clumps[own[0].owner];
    std::vector<LeveredContact>& levered = own_scratch<std::vector<LeveredContact>>();
    levered.clear();
    for (const auto& [owner, i, contacts] : own) {
      const Vec3 lever = grains_.position[i].xyz - clump.position;
      if (contacts_.is_mixed) clump.add(lost_in_single_precision(load_of(contacts)), lever);
      for (SurfaceContact& contact : contacts) {
        if (contact.is_rigid) levered.push_back({&contact, lever + contact.lever()});
      }
    }
    RigidBody body(
        clump.inverse_mass,
        clump.inverse_moment * rotate(clump.rotation, model_.clump_shapes[clump.shape].inertia.inverse));
    Motion next = next_motion(model_, clump, state_.clock);
    Load friction;
    resist_rigidly({model_, state_.surfaces, state_.clock},
                   {clump.position, clump.motion, clump.size, clump.inverse_mass, 0, 0}, body, levered,
                   friction, next);
    clump.add(friction, {});
    if (next.velocity == Vec3{} && next.spin == Vec3{}) clump.moves = 0;
  };
  workers_.for_stretches(parts.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; ++first) {
      if (first > 0 && parts[first - 1].owner == parts[first].owner) continue;
      const auto rest = std::span<const Part>(parts).subspan(first);
      resist({rest.begin(), std::ranges::upper_bound(rest, rest[0].owner, {}, &Part::owner)});
    }
  });
}

Ledger ParticleSurfaces::solve_velocities() {
  const bool any_is_rigid = std::ranges::any_of(
      caches_, [](const Cache& cache) { return !cache.rigid.empty() || !cache.rolling.rows.empty(); });
  if (!any_is_rigid && !any_moves_) return {};
  if (any_is_rigid && !grains_.clumps.empty()) resist_clumps();
  workers_.for_each(caches_.size(), [&](std::size_t b) {
    resist_spheres(b);
    if (!any_moves_) return;
    const SurfaceBlock& block = contacts_.surfaces[b];
    Ledger power;
    for (const NearParticle& near : block.near) {
      for (const SurfaceContact& contact : block.contacts_of(near))
        power.add(
            power_of(state_.surfaces.bodies[contact.surface], grains_.position[near.particle].xyz, contact));
    }
    caches_[b].power = power;
  });
  Ledger power;
  for (const Cache& cache : caches_) power.add(cache.power);
  return power;
}

}  // namespace trundle
