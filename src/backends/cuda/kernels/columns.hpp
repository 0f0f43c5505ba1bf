// The grains as kernels see them. Every pointer in this folder is to the device's memory.
#pragma once

#include "state/sphere.hpp"

namespace trundle::cuda {

inline constexpr std::uint32_t kNone = UINT32_MAX;

/// One grain, as it travels to the host.
/// As in Particles.
struct GrainColumns {
  Quad<double>*position, *velocity, *spin;
  double* mass;
  std::uint64_t* id;

  [[nodiscard]] TRUNDLE_INLINE Sphere sphere(std::uint32_t i) const {
    return sphere_of(position[i], velocity[i], spin[i]);
  }
  [[nodiscard]] TRUNDLE_INLINE bool is_fixed(std::uint32_t i) const { return velocity[i].w == 0; }
};

template <class To, class From>
TRUNDLE_INLINE Quad<To> quad_cast(const Quad<From>& quad) {
  return {vector_cast<To>(quad.xyz), static_cast<To>(quad.w)};
}

/// Quads in the precision of the contact arithmetic, seen in double precision.
struct RealQuads {
  void* data;
  bool is_mixed;

  [[nodiscard]] TRUNDLE_INLINE Quad<double> get(std::size_t k) const {
    return is_mixed ? quad_cast<double>(static_cast<Quad<float>*>(data)[k])
                    : static_cast<Quad<double>*>(data)[k];
  }
  TRUNDLE_INLINE void set(std::size_t k, const Quad<double>& quad) const {
    if (is_mixed) {
      static_cast<Quad<float>*>(data)[k] = quad_cast<float>(quad);
    } else {
      static_cast<Quad<double>*>(data)[k] = quad;
    }
  }
};

/// Each of a Load's three vectors has a column, so that neighbouring threads use neighbouring memory.
struct LoadColumns {
  RealQuads quads;
  std::size_t rows;

  [[nodiscard]] TRUNDLE_INLINE Load get(std::uint32_t i) const {
    return {quads.get(i).xyz, quads.get(rows + i).xyz, quads.get(2 * rows + i).xyz};
  }
  TRUNDLE_INLINE void set(std::uint32_t i, const Load& load) const {
    quads.set(i, {load.elastic, 0});
    quads.set(rows + i, {load.lossy, 0});
    quads.set(2 * rows + i, {load.torque, 0});
  }
};

/// The stretch of some list that belongs to each thread: from its own start to the next one's.
struct Rows {
  const std::uint32_t* starts;

  [[nodiscard]] TRUNDLE_INLINE std::uint32_t begin(std::uint32_t i) const { return starts[i]; }
  [[nodiscard]] TRUNDLE_INLINE std::uint32_t end(std::uint32_t i) const { return starts[i + 1]; }
  [[nodiscard]] TRUNDLE_INLINE std::uint32_t size(std::uint32_t i) const { return end(i) - begin(i); }
};

/// The least index below `count` for which `is_before` fails, or `count`.
template <class IsBefore>
TRUNDLE_INLINE std::size_t partition_point(std::size_t count, const IsBefore& is_before) {
  std::size_t low = 0;
  while (low < count) {
    const std::size_t middle = low + (count - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// What the threads of a stage add up to.
struct StageSum {
  StiffnessRate stiffness_rate;
  Ledger ledger;
  std::uint64_t faulty = UINT64_MAX;  ///< The least id of a grain with which the run cannot go on.

  TRUNDLE_INLINE void include(const StageSum& other) {
    stiffness_rate.include(other.stiffness_rate);
    ledger.add(other.ledger);
    if (other.faulty < faulty) faulty = other.faulty;
  }
};

}  // namespace trundle::cuda
