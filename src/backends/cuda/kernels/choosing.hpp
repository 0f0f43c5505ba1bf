// Kernels that count, choose and reorder. A list is made in three goes: count each thread's entries, add the
// counts up to rows, and fill each row. So no thread competes for a place, and the order is always the same.
#pragma once

#include "backends/cuda/kernels/columns.hpp"
#include "collision/grid_view.hpp"

namespace trundle::cuda {

struct Count {
  std::uint64_t total = 0;

  TRUNDLE_INLINE void include(const Count& other) { total += other.total; }
};

/// Leaves each thread's `size_of` where a running sum will turn it into Rows.
template <class SizeOf>
struct Counting {
  SizeOf size_of;
  std::uint32_t* starts;

  TRUNDLE_INLINE Count operator()(std::uint32_t i) const {
    const std::uint32_t size = size_of(i);
    if (i == 0) starts[0] = 0;
    starts[i + 1] = size;
    return {size};
  }
};

/// Lists the threads that have counted one entry.
struct ListChosen {
  Rows rows;
  std::uint32_t* chosen;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const {
    if (rows.size(i) > 0) chosen[rows.begin(i)] = i;
  }
};

struct HasEntries {
  Rows rows;

  TRUNDLE_INLINE bool operator()(std::uint32_t i) const { return rows.size(i) > 0; }
};

/// Of a grain in the box round any outlet.
struct IsNearOutlet {
  GrainColumns grains;
  PeriodicCell cell;
  std::span<const Bounds> outlets;

  TRUNDLE_INLINE bool operator()(std::uint32_t i) const {
    const Vec3 point = cell.wrap(grains.position[i].xyz);
    bool is_inside = false;
    for (const Bounds& outlet : outlets) is_inside = is_inside || outlet.holds(point);
    return is_inside && !grains.is_fixed(i);
  }
};

struct ReachesRegion {
  const Quad<double>* position;
  PeriodicCell cell;
  Bounds region;

  TRUNDLE_INLINE bool operator()(std::uint32_t i) const {
    const auto [centre, radius] = position[i];
    const Vec3 offset = cell.shortest(centre - 0.5 * (region.low + region.high));
    const Vec3 reach = (1 + 1e-6) * (0.5 * region.size() + Vec3{radius, radius, radius});
    return abs(offset.x) <= reach.x && abs(offset.y) <= reach.y && abs(offset.z) <= reach.z;
  }
};

/// Calls `visit(place)` for each of the sorted spheres of a grid whose gap to `sphere` is under `skin`.
struct GapSearch {
  GridView grid;
  const Quad<double>* sorted;
  PeriodicCell cell;
  double skin;

  template <class Visit>
  TRUNDLE_INLINE void for_each_near(const Quad<double> sphere, const Visit& visit) const {
    if (sphere.w == 0) return;
    grid.for_each_near(sphere.xyz, sphere.w + skin, [&](std::uint32_t place) {
      const Quad<double> other = sorted[place];
      if (length_squared(cell.shortest(sphere.xyz - other.xyz)) < square(sphere.w + other.w + skin))
        visit(place);
    });
  }
};

struct IsNearBall {
  const Quad<double>* position;
  GapSearch balls;

  TRUNDLE_INLINE bool operator()(std::uint32_t i) const {
    bool is_near = false;
    balls.for_each_near(position[i], [&](std::uint32_t /*place*/) { is_near = true; });
    return is_near;
  }
};

/// The index that each grain had before some left.
struct ListStaying {
  std::span<const std::uint32_t> leaving;  ///< Ascending.
  std::uint32_t* order;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const {
    order[i] = i + static_cast<std::uint32_t>(
                       partition_point(leaving.size(), [&](std::size_t k) { return leaving[k] - k <= i; }));
  }
};

template <class T>
struct Reorder {
  const std::uint32_t* order;
  const T* from;
  T* to;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const { to[i] = from[order[i]]; }
};

struct Enumerate {
  std::uint32_t* indices;

  TRUNDLE_INLINE void operator()(std::uint32_t i) const { indices[i] = i; }
};

}  // namespace trundle::cuda
