#include "backends/cpu/particle_surfaces.hpp"

#include "contact/body_friction.hpp"
#include "contact/follow.hpp"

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

struct SurfaceScratch {
  Manifold manifold;
  std::vector<std::uint32_t> touching;
  std::array<std::vector<SurfaceRow>, 2> rows;  // Elastic, and rigid.
  std::vector<FrictionRow> friction;
  std::vector<LeveredContact> levered;
};

// Inlined, it would be looked up again in every round of a loop.
[[gnu::noinline]] SurfaceScratch& surface_scratch() {
  thread_local SurfaceScratch scratch;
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
  for (std::uint32_t surface = 0; surface < surfaces.placed.size(); ++surface) {
    const PlacedSurface& placed = surfaces.placed[surface];
    if (!placed.exists || surfaces.is_passed(grains_.id[particle], surface)) continue;
    if (grids_.empty() || !grids_[surface]) {
      for_each_face_near(surface, (*surfaces.shapes)[surface], placed, centre, reach,
                         [&](const Face& face) { faces.push_back(face); });
      continue;
    }
    placed.images.for_each_near(centre, reach, [&](const Vec3& shift) {
      grids_[surface]->for_each_near(placed.pose.to_local(centre + shift), reach, [&](std::uint32_t face) {
        faces.push_back({surface, face, shift});
      });
    });
  }
}

[[gnu::flatten]] void ParticleSurfaces::list_block(std::size_t b, std::span<const Carried> carried,
                                                   std::span<const std::uint8_t> is_ghost) {
  SurfaceBlock& block = contacts_.surfaces[b];
  Cache& cache = caches_[b];
  block.near.clear();
  block.faces.clear();
  block.contacts.clear();
  bool has_many_faces = false;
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
    has_many_faces = has_many_faces || faces > CloseFaces::kFewFaces;
  }
  cache.close.clear();
  cache.close.resize(has_many_faces ? block.near.size() : 0);
  cache.features = {};
  const PairLaw* last = nullptr;
  for (const NearParticle& near : block.near) {
    for (const Face& face : std::span(block.faces).subspan(near.first_face, near.faces)) {
      const PairLaw* pair = &model_.materials.pair(grains_.material(near.particle),
                                                   state_.surfaces.bodies[face.surface].material);
      if (std::exchange(last, pair) != pair) cache.features |= pair->features;
    }
  }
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
    if (places.empty()) contacts_.surfaces[b].plans = before_[b].plans;
  });
}

[[gnu::flatten]] void ParticleSurfaces::find_contacts(std::size_t b, std::vector<std::uint32_t>& touching,
                                                      std::array<std::vector<SurfaceRow>, 2>& rows) {
  SurfaceBlock& block = contacts_.surfaces[b];
  Cache& cache = caches_[b];
  const Surfaces& surfaces = state_.surfaces;
  Manifold& manifold = surface_scratch().manifold;
  const std::size_t count = block.near.size();
  for (std::uint32_t k = 0; k < count; ++k) {
    NearParticle& near = block.near[k];
    const std::uint32_t i = near.particle;
    std::span<const Face> faces(block.faces.data() + near.first_face, near.faces);
    if (near.faces > CloseFaces::kFewFaces) {
      if (k + 4 < count) cache.close[k + 4].prefetch_list();
      if (k + 2 < count) cache.close[k + 2].prefetch_triangles();
      faces = cache.close[k].among(faces, surfaces, grains_.position[i]);
    }
    manifold.clear();
    collide(grains_.position[i].xyz, grains_.radius(i), surfaces.set_of(faces), manifold);
    if (!manifold.empty()) {
      ContactSlots slots(block.contacts, near);
      follow_manifold(slots, manifold, faces.data());
    }
    near.contacts = static_cast<std::uint32_t>(manifold.size());
    if (near.contacts == 0) continue;
    touching.push_back(k);
    const Clump* clump = grains_.clump_of(i);
    const bool is_alone = clump != nullptr ? clump->is_alone : contacts_.load(i).elastic == Vec3{};
    bool has_rigid = false;
    for (std::uint32_t c = near.first_contact; c < near.first_contact + near.contacts; ++c) {
      SurfaceContact& contact = block.contacts[c];
      const SurfaceBody& surface = surfaces.bodies[contact.surface];
      choose_friction(is_alone, contact);
      contact.inverse_mass = grains_.felt_inverse_mass(model_, i, contact.normal);
      has_rigid = has_rigid || contact.is_rigid;
      rows[contact.is_rigid ? 1 : 0].push_back(
          {i, c, &surface, &model_.materials.pair(grains_.material(i), surface.material)});
    }
    share_mass(block.contacts_of(near));
    if (has_rigid) cache.rigid.push_back(k);
  }
}

SurfaceInput ParticleSurfaces::input_for(std::size_t b) const {
  return {&grains_,
          contacts_.surfaces[b].contacts.data(),
          caches_[b].features,
          any_moves_,
          model_.world.gravity,
          state_.clock};
}

[[gnu::flatten]] StiffnessRate ParticleSurfaces::add_forces(std::size_t b) {
  SurfaceBlock& block = contacts_.surfaces[b];
  caches_[b].rigid.clear();
  block.plans.clear();
  if (block.near.empty()) return {};
  SurfaceScratch& scratch = surface_scratch();
  scratch.touching.clear();
  for (std::vector<SurfaceRow>& rows : scratch.rows) rows.clear();
  find_contacts(b, scratch.touching, scratch.rows);
  const SurfaceInput input = input_for(b);
  kernels_.evaluate(input, scratch.rows[0], laws::FrictionKind::kElastic);
  kernels_.evaluate(input, scratch.rows[1], laws::FrictionKind::kRigid);
  StiffnessRate quickest;
  for (const std::uint32_t k : scratch.touching) {
    const NearParticle& near = block.near[k];
    for (SurfaceContact& contact : block.contacts_of(near)) {
      age_contact(input.clock, contact);
      quickest.include(contact.stiffness_rate());
    }
    contacts_.set_load(near.particle, contacts_.load(near.particle) += load_of(block.contacts_of(near)));
  }
  return quickest;
}

inline Load ParticleSurfaces::exact_load(const SurfaceBlock& block, const NearParticle& near) const {
  Load load = contacts_.load(near.particle);
  if (contacts_.is_mixed) load += lost_in_single_precision(load_of(block.contacts_of(near)));
  return load;
}

[[gnu::flatten]] void ParticleSurfaces::resist_spheres(std::size_t b) {
  SurfaceBlock& block = contacts_.surfaces[b];
  const Clock& clock = state_.clock;
  const SurfaceBody* surfaces = state_.surfaces.bodies.data();
  std::vector<FrictionRow>& rows = surface_scratch().friction;
  std::size_t row_count = 0;
  if (rows.size() < caches_[b].rigid.size()) rows.resize(caches_[b].rigid.size());
  for (const std::uint32_t k : caches_[b].rigid) {
    const NearParticle& near = block.near[k];
    const std::uint32_t i = near.particle;
    if (grains_.clump_of(i) != nullptr) continue;
    Load load = exact_load(block, near);
    Motion& next = block.plans.emplace_back(PlannedMotion{i, {}}).next;
    if (near.contacts == 1) {
      FrictionRow& row = rows[row_count++];
      static_cast<SurfaceRow&>(row) = {i, near.first_contact,
                                       &surfaces[block.contacts[near.first_contact].surface], nullptr};
      row.load = {load.elastic + load.lossy, load.torque};
      continue;
    }
    const Sphere sphere = grains_.sphere(i);
    next = kicked(sphere, load, model_.world.gravity, clock.kick());
    resist_rigidly(surfaces, clock, sphere, block.contacts_of(near), load, next);
    contacts_.set_load(i, load);
  }
  const std::span solved(rows.data(), row_count);
  kernels_.solve_friction(input_for(b), solved);
  auto plan = block.plans.begin();
  for (const FrictionRow& row : solved) {
    while (plan->particle != row.particle) ++plan;
    SurfaceContact& contact = block.contacts[row.contact];
    if (rigid_contact::take(row.solution, contact, plan->next))
      rigid_contact::drop_rounding(*row.surface, clock, grains_.sphere(row.particle), contact, plan->next);
    Load load = contacts_.load(row.particle);
    rigid_contact::add_solution(contact, load);
    contacts_.set_load(row.particle, load);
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
    for (const std::uint32_t k : caches_[b].rigid) {
      const NearParticle& near = contacts_.surfaces[b].near[k];
      if (grains_.clump_of(near.particle) != nullptr)
        parts.push_back(
            {grains_.owner[near.particle], near.particle, contacts_.surfaces[b].contacts_of(near)});
    }
  }
  std::ranges::stable_sort(parts, {}, &Part::owner);
  const auto resist = [&](std::span<const Part> own) {
    Clump& clump = grains_.clumps[own[0].owner];
    std::vector<LeveredContact>& levered = surface_scratch().levered;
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
  const bool any_is_rigid =
      std::ranges::any_of(caches_, [](const Cache& cache) { return !cache.rigid.empty(); });
  if (!any_is_rigid && !any_moves_) return {};
  if (any_is_rigid && !grains_.clumps.empty()) resist_clumps();
  workers_.for_each(caches_.size(), [&](std::size_t b) {
    if (!caches_[b].rigid.empty()) resist_spheres(b);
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
