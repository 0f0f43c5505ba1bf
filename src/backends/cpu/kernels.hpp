// The vectorised loops over grains, and the data that they share. Real is the type of the contact arithmetic.
#pragma once

#include "collision/sphere_grid.hpp"
#include "contact/sphere_friction.hpp"
#include "state/particle_contacts.hpp"

namespace trundle {

/// The grains as the contact kernel reads them. In double precision these are the grains' own columns. In
/// single precision they are copies, whose positions are 32-bit phases of a short period: the difference of
/// two is then the offset of two neighbours, equally exact anywhere, and across periodic faces too.
template <class Real>
struct Probes {
  Quad<Real>* position;
  Quad<Real>* velocity;
  Quad<Real>* spin;
  /// Null unless there are clumps. Two for each particle: it gives way to a push along n by the first dotted
  /// with (nx^2, ny^2, nz^2) and the second with (nx ny, ny nz, nz nx), in 1/kg.
  Quad<Real>* mobility;
  Vec3 period;  ///< Of the phases, or in double precision of the cell.
};

template <class Real>
struct ContactInput {
  Probes<Real> probes;
  ParticleLoad<Real>* loads;
  const Materials* materials;
  std::optional<MaterialIndex> only_material;
  const Quad<Real>* law_table;  ///< kLawQuads for each pair of materials.
  laws::Features features;
  std::size_t history_quads;
  double elapsed;
};

inline constexpr std::size_t kLawQuads = 4;

template <class Real>
struct MoveInput {
  Particles* grains;
  Probes<Real> probes;
  ParticleLoad<Real>* loads;
  const ClumpShape* clump_shapes;
  Vec3 gravity;
  double kick, step;
};

struct Moved {
  Speeds speeds;
  double dissipated = 0;
};

struct SearchInput {
  const SphereGrid* grid;
  const Particles* grains;
  PeriodicCell cell;
  double skin;
  std::array<const std::uint32_t*, 3> phase;  ///< Along the axes of each grain's level.
  const float* reach;                         ///< The radius and half of the skin.
};

template <class Real>
struct Kernels {
  /// Lists the candidates of the grains from `begin` to `end`.
  void (*search)(const SearchInput&, std::uint32_t begin, std::uint32_t end, Candidates& found);
  /// Finds the block's contacts, continues their history from `before`, and adds their forces.
  void (*add_pair_forces)(const ContactInput<Real>&, const Contacts<Real>& before, Contacts<Real>& now,
                          PairBlock<Real>&);
  /// Kicks and moves the spherical grains, clears their loads, and writes their probes.
  Moved (*move)(const MoveInput<Real>&, std::uint32_t begin, std::uint32_t end,
                std::span<const PlannedMotion>);
  /// The same for some clumps, which then place their parts. With a step of 0 they only do that.
  Moved (*move_clumps)(const MoveInput<Real>&, std::size_t begin, std::size_t end);
  /// Writes the probes alone.
  void (*probe)(const Particles&, const Probes<Real>&, std::uint32_t begin, std::uint32_t end);
};

/// A particle's contact with a surface, for the kernels that take one in each lane.
struct SurfaceRow {
  std::uint32_t particle, contact;
  const SurfaceBody* surface;
  const PairLaw* pair;
};

/// A grain whose only contact is a rigid one.
struct FrictionRow : SurfaceRow {
  Wrench<double> load;
  rigid_contact::Solution<double> solution;
};

struct SurfaceInput {
  const Particles* grains;
  SurfaceContact* contacts;
  laws::Features features;
  bool any_moves;
  Vec3 gravity;
  Clock clock;
};

/// These work in double precision whatever the pairs do, so that a grain can rest on a surface to the last
/// bit.
struct SurfaceKernels {
  /// Sets the contacts' responses, and advances their history.
  void (*evaluate)(const SurfaceInput&, std::span<const SurfaceRow>, laws::FrictionKind);
  /// Sets the rows' solutions.
  void (*solve_friction)(const SurfaceInput&, std::span<FrictionRow>);
};

/// Kernels<float>, Kernels<double> or SurfaceKernels, for the best instruction set that this processor has.
template <class Set>
Set choose_kernels();

}  // namespace trundle
