// The kick and drift of grains.
#pragma once

#include "backends/cuda/kernels/pairs.hpp"
#include "backends/cuda/kernels/surfaces.hpp"

namespace trundle::cuda {

/// What the coming kick will do to each grain.
struct Kicks {
  LoadColumns loads;
  NearGrains near;
  bool are_known;  ///< If not, `loads` and `near` are stale, and stand for none.
  Vec3 gravity;
  Clock clock;

  [[nodiscard]] TRUNDLE_INLINE Load load(std::uint32_t i) const { return are_known ? loads.get(i) : Load{}; }

  /// Null unless rigid friction has set the motion after the kick.
  [[nodiscard]] TRUNDLE_INLINE const Motion* planned(std::uint32_t i) const {
    const NearGrain* grain = are_known ? near.of(i) : nullptr;
    return grain != nullptr && grain->has_next ? &grain->next : nullptr;
  }

  [[nodiscard]] TRUNDLE_INLINE Motion after(std::uint32_t i, const Sphere& sphere, double duration) const {
    const Motion* next = planned(i);
    return next != nullptr ? between(sphere.motion, *next, duration / clock.kick())
                           : kicked(sphere, load(i), gravity, duration);
  }

  [[nodiscard]] TRUNDLE_INLINE Motion now(std::uint32_t i, const Sphere& sphere) const {
    return after(i, sphere, clock.lag());
  }
};

struct MoveSum {
  Speeds speeds;
  double dissipated = 0;

  TRUNDLE_INLINE void include(const MoveSum& other) {
    speeds.include(other.speeds);
    dissipated += other.dissipated;
  }
};

/// The loads need no clearing, as TouchPairs overwrites them.
struct Move {
  GrainColumns grains;
  Kicks kicks;
  Probes<float> probes;  ///< Written in mixed precision.

  TRUNDLE_INLINE MoveSum operator()(std::uint32_t i) const {
    Quad<double> position = grains.position[i], velocity = grains.velocity[i], spin = grains.spin[i];
    const Sphere sphere = sphere_of(position, velocity, spin);
    const Load load = kicks.load(i);
    const Motion* planned = kicks.planned(i);
    const Motion next =
        planned != nullptr ? *planned : kicked(sphere, load, kicks.gravity, kicks.clock.kick());
    position.xyz += kicks.clock.step() * next.velocity;
    velocity.xyz = next.velocity;
    spin.xyz = next.spin;
    grains.position[i] = position;
    grains.velocity[i] = velocity;
    grains.spin[i] = spin;
    if (kicks.loads.quads.is_mixed) probes.write(i, position, velocity, spin);
    return {{{next.velocity, next.velocity}, length_squared(next.velocity)},
            load.loss(sphere.motion, next, kicks.clock.kick())};
  }
};

/// Brings the velocities up to the clock's time.
struct Synchronise {
  GrainColumns grains;
  Kicks kicks;

  TRUNDLE_INLINE StageSum operator()(std::uint32_t i) const {
    const Sphere sphere = grains.sphere(i);
    const Motion now = kicks.now(i, sphere);
    grains.velocity[i].xyz = now.velocity;
    grains.spin[i].xyz = now.spin;
    return {.ledger = {kicks.load(i).loss(sphere.motion, now, kicks.clock.lag())}};
  }
};

/// From balls. No grain is listed twice.
struct AddLoads {
  const std::uint32_t* grains;
  const Load* more;
  LoadColumns loads;

  TRUNDLE_INLINE void operator()(std::uint32_t k) const {
    loads.set(grains[k], loads.get(grains[k]) += more[k]);
  }
};

}  // namespace trundle::cuda
