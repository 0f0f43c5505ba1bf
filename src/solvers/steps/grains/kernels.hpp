// The vectorised loops over grains, and the data that they share. Real is the type of the contact arithmetic.
//
// Grains are sorted by place and cut into blocks. A block owns the pairs that its grains found, adds their
// forces to its own grains, and leaves those for other blocks' grains in an outbox. The cuts depend on the
// scene alone and every sum has one order, so neither threads nor the width of a vector change any bit.
#pragma once

#include "collision/sphere_grid.hpp"
#include "solvers/steps/sphere.hpp"

namespace trundle {

/// Arrays that kernels read or write in whole vectors have this many spare entries.
inline constexpr std::uint32_t kSpare = 32;

template <class Real>
struct GrainLoad {
  Quad<Real> elastic, lossy, torque;
};

/// The grains as the contact kernel reads them. In double precision these are the grains' own columns. In
/// single precision they are copies, whose positions are 32-bit phases of a short period: the difference of
/// two is then the offset of two neighbours, equally exact anywhere, and across periodic faces too.
template <class Real>
struct Probes {
  Quad<Real>* position;
  Quad<Real>* velocity;
  Quad<Real>* spin;
  Vec3 period;  ///< Of the phases, or in double precision of the cell.
};

/// The pairs of a block whose gap was under the skin when the list was made.
struct Candidates {
  std::vector<std::uint32_t> first, second;  ///< `first` is the block's, and ascends.
  std::vector<std::uint32_t>
      row_start;  ///< For each of the block's grains, where its pairs begin; then the end.
  std::uint32_t count = 0;
};

/// The pairs that touch, and their history. Entry 0 is no pair and has no history, for contacts that are new.
template <class Real>
struct Contacts {
  std::vector<std::uint32_t> candidate;
  /// For each contact: (sliding, shear stiffness), and if the laws need them (rolling, twisting) and (v0).
  std::vector<Quad<Real>> history;
  std::uint32_t count = 0;

  void make_room(std::uint32_t contacts, std::size_t history_quads) {
    count = contacts;
    if (const std::size_t needed = contacts + kSpare; candidate.size() < needed) {
      *this = {std::vector<std::uint32_t>(needed + needed / 16, UINT32_MAX),
               std::vector<Quad<Real>>((needed + needed / 16) * history_quads), contacts};
    }
  }
};

template <class Real>
struct PairBlock {
  std::uint32_t begin = 0, end = 0;
  Candidates candidates;
  /// For each candidate, its entry among the last step's contacts. It is stale unless that entry points back.
  std::vector<std::uint32_t> entry;
  Contacts<Real> contacts;
  std::vector<std::uint32_t> outbox_grain;
  std::vector<GrainLoad<Real>> outbox;
  std::vector<std::uint32_t> receivers, senders;  ///< Other blocks, ascending.
  StiffnessRate stiffness_rate;
};

template <class Real>
struct ContactInput {
  Probes<Real> probes;
  GrainLoad<Real>* loads;
  const Materials* materials;
  std::optional<MaterialIndex> only_material;
  const Quad<Real>* law_table;  ///< kLawQuads for each pair of materials.
  laws::Features features;
  std::size_t history_quads;
  double elapsed;
};

inline constexpr std::size_t kLawQuads = 4;

/// A grain whose next motion is already known, because rigid friction has set it.
struct PlannedMotion {
  std::uint32_t grain;
  Motion next;
};

template <class Real>
struct MoveInput {
  Particles* grains;
  Probes<Real> probes;
  GrainLoad<Real>* loads;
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
  void (*touch)(const ContactInput<Real>&, const Contacts<Real>& before, Contacts<Real>& now,
                PairBlock<Real>&);
  /// Kicks and moves the grains, clears their loads, and writes their probes.
  Moved (*move)(const MoveInput<Real>&, std::uint32_t begin, std::uint32_t end,
                std::span<const PlannedMotion>);
  /// Writes the probes alone.
  void (*probe)(const Particles&, const Probes<Real>&, std::uint32_t begin, std::uint32_t end);
};

/// For the best instruction set that this processor has.
template <class Real>
Kernels<Real> choose_kernels();

}  // namespace trundle
