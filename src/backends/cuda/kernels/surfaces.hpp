// Grains on surfaces. Few grains are near any, so those have a list of their own, and a thread each.
#pragma once

#include "backends/cuda/kernels/flat_model.hpp"
#include "collision/face_set.hpp"
#include "contact/follow.hpp"
#include "contact/servo_load.hpp"
#include "contact/sphere_friction.hpp"

namespace trundle::cuda {

/// Of one grain at one time, after seams are merged.
inline constexpr std::uint32_t kMostSurfaceContacts = 8;

/// What shared code needs of a std::vector, in memory that is known to be enough.
template <class T>
struct ListIn {
  T* items;
  std::size_t count = 0;

  [[nodiscard]] TRUNDLE_INLINE std::size_t size() const { return count; }
  TRUNDLE_INLINE T& operator[](std::size_t k) const { return items[k]; }
  TRUNDLE_INLINE void push_back(const T& item) { items[count++] = item; }
  TRUNDLE_INLINE void emplace_back() { push_back(T{}); }
  TRUNDLE_INLINE void pop_back() { --count; }
};

struct NearGrain {
  std::uint32_t grain = 0;
  std::uint32_t first_contact = 0, contacts = 0;
  bool has_next = false;
  Motion next{};  ///< After the coming kick, if rigid friction has set it.
};

struct NearGrains {
  Rows rows;  ///< One entry or none for each grain. Null in a scene with no surfaces.
  NearGrain* all;
  SurfaceContact* contacts;

  [[nodiscard]] TRUNDLE_INLINE const NearGrain* of(std::uint32_t grain) const {
    return rows.starts != nullptr && grain != kNone && rows.size(grain) > 0 ? &all[rows.begin(grain)]
                                                                            : nullptr;
  }
  [[nodiscard]] TRUNDLE_INLINE std::span<SurfaceContact> contacts_of(const NearGrain& near) const {
    return {contacts + near.first_contact, near.contacts};
  }
};

struct FlatSurfaces {
  std::span<const FlatShape> shapes;
  const PlacedSurface* placed;
};

/// Counts the faces that a grain may touch.
struct FacesNear {
  GrainColumns grains;
  FlatSurfaces surfaces;
  PeriodicCell cell;  ///< To wrap the grains into, if they have not been.
  double skin;
  std::span<const Passing> passing;

  template <class Visit>
  TRUNDLE_INLINE void for_each(std::uint32_t i, const Visit& visit) const {
    const auto [centre, radius] = grains.position[i];
    if (radius == 0 || grains.is_fixed(i)) return;
    for (std::uint32_t k = 0; k < surfaces.shapes.size(); ++k) {
      if (!passes(grains.id[i], k))
        for_each_face_near(k, surfaces.shapes[k], surfaces.placed[k], cell.wrap(centre), radius + skin,
                           visit);
    }
  }

  [[nodiscard]] TRUNDLE_INLINE bool passes(std::uint64_t id, std::uint32_t surface) const {
    std::size_t k = partition_point(passing.size(), [&](std::size_t at) { return passing[at].first < id; });
    while (k < passing.size() && passing[k].first == id && passing[k].second != surface) ++k;
    return k < passing.size() && passing[k].first == id;
  }

  TRUNDLE_INLINE std::uint32_t operator()(std::uint32_t i) const {
    std::uint32_t count = 0;
    for_each(i, [&](const Face& /*face*/) { ++count; });
    return count;
  }
};

struct ListFaces {
  FacesNear near;
  const std::uint32_t* chosen;
  Rows rows;
  Face* faces;

  TRUNDLE_INLINE void operator()(std::uint32_t k) const {
    Face* next = faces + rows.begin(chosen[k]);
    near.for_each(chosen[k], [&](const Face& face) { *next++ = face; });
  }
};

/// Counts the room that a grain needs for one step's contacts beside those of the step before.
struct ContactRoom {
  const std::uint32_t* chosen;
  Rows faces;
  NearGrains before;
  const std::uint32_t* former;

  TRUNDLE_INLINE std::uint32_t operator()(std::uint32_t k) const {
    const NearGrain* old = before.of(former[chosen[k]]);
    const std::uint32_t near = faces.size(chosen[k]), had = old != nullptr ? old->contacts : 0;
    const std::uint32_t most = near < kMostSurfaceContacts ? near : kMostSurfaceContacts;
    return most + (had > most ? had : most);
  }
};

struct CarrySurfaceContacts {
  ContactRoom from;
  Rows room;
  NearGrains now;

  TRUNDLE_INLINE void operator()(std::uint32_t k) const {
    const NearGrain* old = from.before.of(from.former[from.chosen[k]]);
    NearGrain near = old != nullptr ? *old : NearGrain{};
    for (std::uint32_t c = 0; c < near.contacts; ++c)
      now.contacts[room.begin(k) + c] = from.before.contacts[near.first_contact + c];
    near.grain = from.chosen[k];
    near.first_contact = room.begin(k);
    now.all[k] = near;
  }
};

/// Adds the forces from surfaces to the loads, all but rigid friction.
struct TouchSurfaces {
  GrainColumns grains;
  LoadColumns loads;
  NearGrains near_grains;
  Rows face_rows;
  const Face* faces;
  ContactPoint* scratch;  ///< One for each face.
  FlatSurfaces surfaces;
  const SurfaceBody* bodies;
  LawTable<FlatLaw> pair_laws;
  Clock clock;

  TRUNDLE_INLINE StageSum operator()(std::uint32_t k) const {
    NearGrain& near = near_grains.all[k];
    const std::uint32_t i = near.grain;
    const Sphere sphere = grains.sphere(i);
    const FaceSet<FlatShape, PlacedSurface> set{
        {faces + face_rows.begin(i), face_rows.size(i)}, surfaces.shapes.data(), surfaces.placed};
    ListIn<ContactPoint> manifold{scratch + face_rows.begin(i)};
    collide(sphere.position, sphere.radius, set, manifold);
    if (manifold.size() > kMostSurfaceContacts) return {.faulty = grains.id[i]};
    ListIn<SurfaceContact> slots{near_grains.contacts + near.first_contact, near.contacts};
    follow_manifold(slots, std::span<const ContactPoint>(manifold.items, manifold.size()), set.faces.data());
    near.contacts = static_cast<std::uint32_t>(manifold.size());
    if (near.contacts == 0) return {};

    const std::span<SurfaceContact> contacts = near_grains.contacts_of(near);
    Load load = loads.get(i);
    for (SurfaceContact& contact : contacts) {
      choose_friction(load.elastic == Vec3{}, contact);
      contact.inverse_mass = sphere.inverse_mass;
    }
    share_mass(contacts);
    StageSum sum;
    for (SurfaceContact& contact : contacts) {
      const SurfaceBody& surface = bodies[contact.surface];
      const FlatLaw& pair = pair_laws.pair(sphere.material, surface.material);
      evaluate_on_surface(surface, clock, pair, {pair.law.rolling_friction, sphere.radius, 1}, sphere,
                          contact);
      sum.stiffness_rate.include(contact.stiffness_rate());
    }
    loads.set(i, load += load_of(contacts));
    return sum;
  }
};

/// Solves rigid friction, and sums the power of moving surfaces.
struct ResistSliding {
  GrainColumns grains;
  LoadColumns loads;
  NearGrains near_grains;
  const SurfaceBody* bodies;
  Vec3 gravity;
  Clock clock;

  TRUNDLE_INLINE StageSum operator()(std::uint32_t k) const {
    NearGrain& near = near_grains.all[k];
    const std::span<SurfaceContact> contacts = near_grains.contacts_of(near);
    const Sphere sphere = grains.sphere(near.grain);
    near.has_next = count_rigid(contacts) > 0;
    if (near.has_next) {
      Load load = loads.get(near.grain);
      if (loads.quads.is_mixed) load += lost_in_single_precision(load_of(contacts));
      Motion next = kicked(sphere, load, gravity, clock.kick());
      resist_rigidly(bodies, clock, sphere, contacts, load, next);
      near.next = next;
      loads.set(near.grain, load);
    }
    StageSum sum;
    for (const SurfaceContact& contact : contacts)
      sum.ledger.add(power_of(bodies[contact.surface], sphere.position, contact));
    return sum;
  }
};

/// A thread for each grain that is near a surface.
struct SumServoLoad {
  NearGrains near;
  std::uint32_t surface;
  Vec3 axis;

  TRUNDLE_INLINE ServoLoad operator()(std::uint32_t k) const {
    ServoLoad sum;
    for (const SurfaceContact& contact : near.contacts_of(near.all[k])) {
      if (contact.surface == surface) sum.include(contact, axis);
    }
    return sum;
  }
};

}  // namespace trundle::cuda
