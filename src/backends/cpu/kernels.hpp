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
  /// Sums the loads of some clumps' parts to them, and clears those.
  void (*sum_to_clumps)(Particles&, ParticleLoad<Real>*, std::size_t begin, std::size_t end);
  /// Writes the probes alone.
  void (*probe)(const Particles&, const Probes<Real>&, std::uint32_t begin, std::uint32_t end);
};

/// Contacts of particles with surfaces, for the kernels that take one in each lane.
struct SurfaceRows {
  struct Row {
    Row() = default;
    Row(SurfaceContact* own, std::uint32_t of, std::uint32_t planned)
        : contact(own), particle(of), plan(planned) {}

    SurfaceContact* contact;
    std::uint32_t particle;
    std::uint32_t plan;  ///< Among its block's, for rigid friction.
  };

  void add(SurfaceContact& contact, std::uint32_t particle, std::uint32_t plan = 0) {
    rows.emplace_back(&contact, particle, plan);
  }

  std::vector<Row> rows;
  std::vector<ParticleLoad<double>> loads;  ///< What each gives its particle. The kernels size it.
};

struct SurfaceInput {
  const Particles* grains;
  ParticleContacts* contacts;
  const SurfaceBody* surfaces;
  const Materials* materials;
  const PairLaw* only_pair;  ///< Null if the block has several.
  laws::Features features;
  bool any_moves;
  Vec3 gravity;
  Clock clock;
};

/// These work in double precision whatever the pairs do, so that a grain can rest on a surface to the last
/// bit.
struct SurfaceKernels {
  /// Sets the contacts' responses and the rows' loads, and advances their history and age.
  StiffnessRate (*evaluate)(const SurfaceInput&, SurfaceRows&, laws::FrictionKind);
  /// Adds the rows' loads to their particles'.
  void (*add_loads)(const SurfaceInput&, const SurfaceRows&);
  /// For grains whose only contact is a rigid one: solves its friction and plans their motion. `add_loads`
  /// comes before and after.
  void (*solve_friction)(const SurfaceInput&, SurfaceRows&, PlannedMotion* plans);
  /// `evaluate` and `solve_friction` in one pass, if nothing else acts on those grains.
  StiffnessRate (*evaluate_and_resist)(const SurfaceInput&, SurfaceRows&, PlannedMotion* plans);
};

/// Kernels<float>, Kernels<double> or SurfaceKernels, for the best instruction set that this processor has.
template <class Set>
Set choose_kernels();

}  // namespace trundle
