// Particles are sorted by place and cut into blocks. A block owns the pairs that its particles found, adds
// their forces to its own particles, and leaves those for other blocks in an outbox. The cuts depend on the
// scene alone and every sum has one order, so neither threads nor the width of a vector change any bit.
#pragma once

#include <bit>

#include "state/pair_settings.hpp"
#include "state/surface_contact.hpp"

namespace trundle {

/// Arrays that kernels read or write in whole vectors have this many spare entries.
inline constexpr std::uint32_t kSpare = 32;

/// How sorted particles are cut into blocks: enough to share among threads, and small enough to stay in
/// cache.
class Blocks {
 public:
  explicit Blocks(std::size_t particles)
      : particles_(static_cast<std::uint32_t>(particles)),
        shift_(std::clamp<std::uint32_t>(std::bit_width(particles_ / 8), 9, 11)) {}

  [[nodiscard]] std::size_t count() const { return (particles_ + (1U << shift_) - 1) >> shift_; }
  [[nodiscard]] std::uint32_t begin(std::size_t block) const {
    return static_cast<std::uint32_t>(block << shift_);
  }
  [[nodiscard]] std::uint32_t end(std::size_t block) const { return std::min(particles_, begin(block + 1)); }
  [[nodiscard]] std::uint32_t of(std::uint32_t particle) const { return particle >> shift_; }

 private:
  std::uint32_t particles_, shift_;
};

/// A Load, in the precision of the contact arithmetic. The fourth number of `torque` counts the contacts with
/// other particles and bodies.
template <class Real>
struct ParticleLoad {
  Quad<Real> elastic, lossy, torque;

  [[nodiscard]] Load get() const {
    return {vector_cast<double>(elastic.xyz), vector_cast<double>(lossy.xyz),
            vector_cast<double>(torque.xyz)};
  }
  void set(const Load& load) {
    elastic.xyz = vector_cast<Real>(load.elastic);
    lossy.xyz = vector_cast<Real>(load.lossy);
    torque.xyz = vector_cast<Real>(load.torque);
  }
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
      *this = {};  // First, so that the old and the new are not held at once.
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
  std::vector<ParticleLoad<Real>> outbox;
  std::vector<std::uint32_t> receivers, senders;  ///< Other blocks, ascending.
  StiffnessRate stiffness_rate;
};

template <class Real>
struct PairContacts {
  std::vector<PairBlock<Real>> blocks;
  std::vector<ParticleLoad<Real>> loads;
};

/// A particle that may touch a surface before the lists are next made.
struct NearParticle {
  std::uint32_t particle;
  std::uint32_t first_face = 0, faces = 0;
  std::uint32_t first_contact = 0, contacts = 0;
  std::uint32_t room = 0;  ///< For so many contacts.
};

/// A particle whose next motion is already known, because rigid friction has set it.
struct PlannedMotion {
  std::uint32_t particle;
  Motion next;
};

/// A block's contacts with surfaces.
struct SurfaceBlock {
  std::vector<NearParticle> near;  ///< This and `plans` are by ascending particle.
  std::vector<Face> faces;
  std::vector<SurfaceContact> contacts;
  std::vector<PlannedMotion> plans;

  std::span<SurfaceContact> contacts_of(const NearParticle& own) {
    return std::span(contacts).subspan(own.first_contact, own.contacts);
  }
  [[nodiscard]] std::span<const SurfaceContact> contacts_of(const NearParticle& own) const {
    return std::span(contacts).subspan(own.first_contact, own.contacts);
  }
};

/// The contacts of particles with one another and with surfaces, and the loads that they give.
struct ParticleContacts {
  PairSettings settings;
  bool is_mixed = false;  ///< Which of the next two is in use.
  PairContacts<float> in_single;
  PairContacts<double> in_double;
  std::vector<SurfaceBlock> surfaces;
  Blocks cuts{0};
  double skin = 0;  ///< Of the lists.

  [[nodiscard]] Load load(std::size_t i) const {
    return is_mixed ? in_single.loads[i].get() : in_double.loads[i].get();
  }
  /// By other particles and by bodies.
  [[nodiscard]] bool is_untouched(std::size_t i) const {
    return is_mixed ? in_single.loads[i].torque.w == 0 : in_double.loads[i].torque.w == 0;
  }
  void set_load(std::size_t i, const Load& load) {
    is_mixed ? in_single.loads[i].set(load) : in_double.loads[i].set(load);
  }

  /// Null unless rigid friction has set the particle's motion after the coming kick.
  [[nodiscard]] const Motion* planned(std::size_t i) const {
    const std::vector<PlannedMotion>& plans = surfaces[cuts.of(static_cast<std::uint32_t>(i))].plans;
    const auto plan = std::ranges::lower_bound(plans, i, {}, &PlannedMotion::particle);
    return plan != plans.end() && plan->particle == i ? &plan->next : nullptr;
  }

  /// The motion of spherical grain `i`, `duration` into the coming kick.
  [[nodiscard]] Motion motion_after(std::size_t i, const Sphere& sphere, const Vec3& gravity, double duration,
                                    const Clock& clock) const {
    const Motion* next = planned(i);
    return next != nullptr ? between(sphere.motion, *next, duration / clock.kick())
                           : kicked(sphere, load(i), gravity, duration);
  }
};

}  // namespace trundle
