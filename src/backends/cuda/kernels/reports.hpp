// Kernels that only look.
#pragma once

#include "backends/cuda/kernels/motion.hpp"

namespace trundle::cuda {

struct FetchGrains {
  GrainColumns grains;
  const std::uint32_t* indices;
  GrainRow* rows;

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
  std::uint64_t touching = 0;  ///< This and the next three are as in a GrainSurvey.
  double diameters = 0, least_radius = kInfinity, mass_times_radius = 0;
  double least_moving_radius = kInfinity, top_speed_squared = 0, top_spin_squared = 0;

  TRUNDLE_INLINE void include(const GrainSum& other) {
    touching += other.touching;
    diameters += other.diameters;
    least_radius = min(least_radius, other.least_radius);
    mass_times_radius += other.mass_times_radius;
    least_moving_radius = min(least_moving_radius, other.least_moving_radius);
    top_speed_squared = max(top_speed_squared, other.top_speed_squared);
    top_spin_squared = max(top_spin_squared, other.top_spin_squared);
  }
};

struct SurveyGrains {
  GrainColumns grains;

  TRUNDLE_INLINE GrainSum operator()(std::uint32_t i) const {
    const Sphere sphere = grains.sphere(i);
    GrainSum sum;
    if (sphere.radius > 0) sum = {1, 2 * sphere.radius, sphere.radius};
    if (sphere.inverse_mass == 0) return sum;
    sum.mass_times_radius = grains.mass[i] * sphere.radius;
    sum.least_moving_radius = sum.least_radius;
    sum.top_speed_squared = length_squared(sphere.motion.velocity);
    sum.top_spin_squared = length_squared(sphere.motion.spin);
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
  const SurfaceBody* placements;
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
    });
    if (const NearGrain* near = kicks.near.of(i)) {
      for (const SurfaceContact& contact : kicks.near.contacts_of(*near)) {
        const FlatLaw& pair = pair_laws.pair(sphere.material, placements[contact.surface].material);
        add_contact(pair.energy(contact.radius, contact.depth), contact.history, totals);
      }
    }
    return {totals};
  }
};

/// A thread for each grain that is near a surface.
struct SumSurfaceLoad {
  GrainColumns grains;
  NearGrains near;
  const SurfaceBody* placements;
  std::uint32_t surface;

  TRUNDLE_INLINE Wrench operator()(std::uint32_t k) const {
    Wrench sum;
    for (const SurfaceContact& contact : near.contacts_of(near.all[k])) {
      if (contact.surface == surface)
        sum.include(wrench_on(placements[surface], grains.position[near.all[k].grain].xyz, contact));
    }
    return sum;
  }
};

}  // namespace trundle::cuda
