// Sorts the grains into cells, lists their neighbours, and takes the contacts' history from one list to the
// next.
#pragma once

#include "backends/cuda/kernels/choosing.hpp"
#include "backends/cuda/kernels/pairs.hpp"
#include "collision/size_class.hpp"

namespace trundle::cuda {

/// Taking a grain back into a periodic cell against gravity is work.
struct WrapIntoCell {
  GrainColumns grains;
  PeriodicCell cell;
  Vec3 gravity;

  TRUNDLE_INLINE StageSum operator()(std::uint32_t i) const {
    const Vec3 position = grains.position[i].xyz;
    if (cell.holds(position)) return {};
    const Vec3 wrapped = cell.wrap(position);
    grains.position[i].xyz = wrapped;
    return {.ledger = {0, grains.is_fixed(i) ? 0 : -grains.mass[i] * dot(gravity, wrapped - position)}};
  }
};

struct MeasureSizeClass {
  const Quad<double>* position;
  std::uint64_t wanted_octave;

  TRUNDLE_INLINE SizeClass operator()(std::uint32_t i) const {
    const auto [centre, radius] = position[i];
    return radius > 0 && octave(radius) == wanted_octave ? SizeClass{{centre, centre}, radius, 1}
                                                         : SizeClass{};
  }
};

struct FindCells {
  GridView grid;
  const Quad<double>* position;
  std::uint32_t* cells;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const {
    cells[i] = static_cast<std::uint32_t>(grid.cell_of(position[i]));
  }
};

/// A thread for each cell.
struct FindCellStarts {
  std::span<const std::uint32_t> sorted_cells;
  std::uint32_t* starts;

  TRUNDLE_INLINE void operator()(std::uint32_t cell) const {
    starts[cell] = static_cast<std::uint32_t>(
        partition_point(sorted_cells.size(), [&](std::size_t k) { return sorted_cells[k] < cell; }));
  }
};

/// Counts a grain's neighbours.
struct Neighbours {
  GrainColumns grains;
  GapSearch search;

  template <class Visit>
  TRUNDLE_INLINE void for_each(std::uint32_t i, const Visit& visit) const {
    const bool is_fixed = grains.is_fixed(i);
    search.for_each_near(grains.position[i], [&](std::uint32_t j) {
      if (j != i && !(is_fixed && grains.is_fixed(j))) visit(j);
    });
  }

  TRUNDLE_INLINE std::uint32_t operator()(std::uint32_t i) const {
    std::uint32_t count = 0;
    for_each(i, [&](std::uint32_t /*j*/) { ++count; });
    return count;
  }
};

struct ListNeighbours {
  Neighbours neighbours;
  PairRows pairs;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const {
    std::uint32_t* next = pairs.others + pairs.rows.begin(i);
    neighbours.for_each(i, [&](std::uint32_t j) { *next++ = j; });
  }
};

struct CountContacts {
  PairRows pairs;

  TRUNDLE_INLINE std::uint32_t operator()(std::uint32_t i) const {
    std::uint32_t count = 0;
    pairs.for_each_contact(i, [&](std::uint32_t /*other*/, std::uint32_t /*entry*/) { ++count; });
    return count;
  }
};

/// Copies out the pairs that touch, each once. That takes a quarter of the memory of the list, which may then
/// go.
struct PackContacts {
  PairRows pairs, packed;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const {
    std::uint32_t next = packed.rows.begin(i);
    pairs.for_each_contact(i, [&](std::uint32_t other, std::uint32_t entry) {
      packed.others[next] = other | PairRows::kTouches;
      packed.histories.set(next++, pairs.histories.get(entry));
    });
  }
};

struct UnpackContacts {
  PairRows pairs, packed;
  const std::uint32_t* former;  ///< Each grain's index when the contacts were packed, or kNone.

  TRUNDLE_INLINE void operator()(std::uint32_t i) const {
    const std::uint32_t own = former[i];
    for (std::uint32_t entry = pairs.rows.begin(i), end = pairs.rows.end(i); entry < end; ++entry) {
      const std::uint32_t j = pairs.others[entry] & ~PairRows::kTouches, other = former[j];
      const std::uint32_t found = own < other ? find(own, other) : find(other, own);
      pairs.others[entry] = found == kNone ? j : j | PairRows::kTouches;
      if (found != kNone) pairs.histories.set(entry, packed.histories.get(found), other < own);
    }
  }

  [[nodiscard]] TRUNDLE_INLINE std::uint32_t find(std::uint32_t first, std::uint32_t second) const {
    if (second == kNone) return kNone;
    for (std::uint32_t entry = packed.rows.begin(first), end = packed.rows.end(first); entry < end; ++entry) {
      if (packed.others[entry] == (second | PairRows::kTouches)) return entry;
    }
    return kNone;
  }
};

struct WriteProbes {
  GrainColumns grains;
  Probes<float> probes;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const {
    probes.write(i, grains.position[i], grains.velocity[i], grains.spin[i]);
  }
};

}  // namespace trundle::cuda
