// Kernels that only look.
#pragma once

#include "backends/cuda/kernels/choosing.hpp"
#include "backends/cuda/kernels/motion.hpp"
#include "contact/surface_load.hpp"
#include "state/flow.hpp"

namespace trundle::cuda {

struct FetchGrains {
  GrainColumns grains;
  const std::uint32_t* indices;
  ParticleRow* rows;

  TRUNDLE_INLINE void operator()(std::uint32_t k) const {
    const std::uint32_t i = indices[k];
    rows[k] = {grains.position[i], grains.velocity[i], grains.spin[i], grains.mass[i], grains.id[i]};
  }
};

/// The motion at the clock's time of each grain from `first` on.
struct FetchMotions {
  GrainColumns grains;
  Kicks kicks;
  std::uint32_t first;
  Motion* motions;

  TRUNDLE_INLINE void operator()(std::uint32_t k) const {
    motions[k] = kicks.now(first + k, grains.sphere(first + k));
  }
};

struct GrainSum {
  ParticleSurvey survey;
  double least_moving_radius = kInfinity, top_speed_squared = 0;

  TRUNDLE_INLINE void include(const GrainSum& other) {
    survey.include(other.survey);
    least_moving_radius = min(least_moving_radius, other.least_moving_radius);
    top_speed_squared = max(top_speed_squared, other.top_speed_squared);
  }
};

struct SurveyGrains {
  GrainColumns grains;

  TRUNDLE_INLINE GrainSum operator()(std::uint32_t i) const {
    const Sphere sphere = grains.sphere(i);
    GrainSum sum;
    sum.survey.include(sphere.radius, sphere.inverse_mass == 0 ? 0 : grains.mass[i], sphere.motion.spin);
    if (sphere.inverse_mass == 0) return sum;
    sum.least_moving_radius = sum.survey.least_radius;
    sum.top_speed_squared = length_squared(sphere.motion.velocity);
    return sum;
  }
};

struct TotalsSum {
  Totals totals;

  TRUNDLE_INLINE void include(const TotalsSum& other) { add_totals(other.totals, totals); }
};

struct SumTotals {
  GrainColumns grains;
  Kicks kicks;
  PairRows pairs;
  const SurfaceBody* bodies;
  LawTable<FlatLaw> pair_laws;
  PeriodicCell cell;

  TRUNDLE_INLINE TotalsSum operator()(std::uint32_t i) const {
    const Sphere sphere = grains.sphere(i);
    const Motion now = kicks.now(i, sphere);
    Totals totals;
    add_sphere(cell, kicks.gravity, sphere, now, totals);
    totals.dissipated += kicks.load(i).loss(sphere.motion, now, kicks.clock.lag());
    pairs.for_each_contact(i, [&](std::uint32_t j, std::uint32_t entry) {
      const Sphere other = grains.sphere(j);
      const double energy =
          pair_laws.pair(sphere.material, other.material)
              .energy(laws::reduced_radius(sphere.radius, other.radius), depth_between(cell, sphere, other));
      add_contact(energy, pairs.histories.get(entry), totals);
      add_overlap(depth_between(cell, sphere, other), min(sphere.radius, other.radius), totals);
    });
    if (const NearGrain* near = kicks.near.of(i)) {
      for (const SurfaceContact& contact : kicks.near.contacts_of(*near)) {
        const FlatLaw& pair = pair_laws.pair(sphere.material, bodies[contact.surface].material);
        add_contact(pair.energy(contact.radius, contact.depth), contact.history, totals);
        add_overlap(contact.depth, contact.radius, totals);
      }
    }
    return {totals};
  }
};

/// What the normal springs of the grains in outlets held at the last step, as work. A thread for each of
/// them.
struct SumLeavingEnergy {
  GrainColumns grains;
  PeriodicCell cell;
  std::span<const std::uint32_t> leaving;  ///< Ascending.
  PairRows pairs;
  NearGrains near_grains;
  const SurfaceBody* bodies;
  LawTable<FlatLaw> pair_laws;
  double elapsed;

  [[nodiscard]] TRUNDLE_INLINE bool leaves(std::uint32_t i) const {
    const std::size_t k = partition_point(leaving.size(), [&](std::size_t at) { return leaving[at] < i; });
    return k < leaving.size() && leaving[k] == i;
  }

  TRUNDLE_INLINE StageSum operator()(std::uint32_t k) const {
    const std::uint32_t i = leaving[k];
    const Sphere sphere = grains.sphere(i);
    double energy = 0;
    for (std::uint32_t entry = pairs.rows.begin(i); entry < pairs.rows.end(i); ++entry) {
      const std::uint32_t j = pairs.others[entry] ^ PairRows::kTouches;
      if (j >= PairRows::kTouches || (j < i && leaves(j))) continue;
      const Sphere other = grains.sphere(j);
      energy +=
          energy_before_move(pair_laws.pair(sphere.material, other.material), cell, sphere, other, elapsed);
    }
    if (const NearGrain* near = near_grains.of(i)) {
      for (const SurfaceContact& contact : near_grains.contacts_of(*near))
        energy += pair_laws.pair(sphere.material, bodies[contact.surface].material)
                      .energy(contact.radius, contact.depth);
    }
    return {.ledger = {.work = energy}};
  }
};

/// A thread for each grain that is near a surface.
struct SumSurfaceLoad {
  GrainColumns grains;
  NearGrains near;
  const SurfaceBody* bodies;
  std::uint32_t surface;

  TRUNDLE_INLINE SurfaceSum operator()(std::uint32_t k) const {
    SurfaceSum sum;
    for (const SurfaceContact& contact : near.contacts_of(near.all[k])) {
      if (contact.surface == surface)
        sum.include(sum_of(bodies[surface], grains.position[near.all[k].grain].xyz, contact));
    }
    return sum;
  }
};

/// A thread for each grain that is near a surface.
struct ListSpots {
  GrainColumns grains;
  NearGrains near;
  Rows face_rows;
  const Face* faces;
  FlatSurfaces surfaces;
  const SurfaceBody* bodies;
  Clock clock;
  Rows spot_rows;
  Spot* spots;

  TRUNDLE_INLINE void operator()(std::uint32_t k) const {
    const std::uint32_t i = near.all[k].grain;
    const Sphere sphere = grains.sphere(i);
    Spot* next = spots + spot_rows.begin(k);
    for (const SurfaceContact& contact : near.contacts_of(near.all[k])) {
      const std::uint32_t s = contact.surface;
      *next++ = spot_of(contact, sphere.position, relative_motion(bodies[s], clock, sphere, contact),
                        surfaces.placed[s].pose, mesh_of(surfaces.shapes[s]),
                        {faces + face_rows.begin(i), face_rows.size(i)});
    }
  }
};

struct CountSpots {
  NearGrains near;

  TRUNDLE_INLINE std::uint32_t operator()(std::uint32_t k) const { return near.all[k].contacts; }
};

}  // namespace trundle::cuda
