#pragma once

#include "backends/cpu/kernels.hpp"
#include "core/parallel.hpp"
#include "state/state.hpp"

namespace trundle {

/// The new index of a particle that has been removed.
inline constexpr std::uint32_t kGone = UINT32_MAX;

/// The work on a State's particles that depends on the precision of their contacts: moving them, and their
/// pairs.
class ParticlePairs {
 public:
  static std::unique_ptr<ParticlePairs> make(const Model& model, State& state, const Workers& workers);
  virtual ~ParticlePairs() = default;

  /// Puts the particles in the grid's order, lists their neighbours, and carries the contacts' history over.
  /// `places` holds the new index of each particle of the last list. The loads must be zero, and may move.
  /// `is_ghost` is empty or in the new order, and no pair of two ghosts is listed.
  virtual void rebuild_neighbours(const SphereGrid& grid, std::span<const std::uint32_t> places, double skin,
                                  std::span<const std::uint8_t> is_ghost) = 0;

  /// Adds the forces between particles to their loads, but for those that `receive` brings.
  virtual StiffnessRate add_forces() = 0;
  /// Adds the forces that other blocks have left for this one.
  virtual void receive(std::size_t block) = 0;
  /// Of a contact with a body.
  virtual void add_load(std::size_t particle, const Load& load) = 0;
  /// Moves the loads of the clumps' parts to the clumps.
  virtual void sum_to_clumps() = 0;
  virtual Moved move() = 0;

  /// Calls `visit(first, second, history)` for each of a block's contacts.
  using ContactVisitor = std::function<void(std::uint32_t, std::uint32_t, const laws::History<double>&)>;
  virtual void for_each_contact(std::size_t block, const ContactVisitor& visit) const = 0;

  struct Contact {
    std::uint32_t first, second;
    laws::History<double> history;
  };
  /// Contacts from another process, for the next rebuild to carry over. Its `places` translate their
  /// particles.
  virtual void take_over(std::span<const Contact> contacts) = 0;
  /// Call when these particles have been changed from outside.
  virtual void probe(std::span<const std::uint32_t> grains) = 0;

  /// For checkpoints: fits the blocks to the particles as they now are, with no loads and no lists.
  virtual void clear() = 0;
  /// Lists a pair, as touching.
  virtual void add_contact(std::uint32_t first, std::uint32_t second,
                           const laws::History<double>& history) = 0;
  /// A reader keeps the contacts that have been added.
  virtual void serialise_lists(Archive& archive) = 0;
};

}  // namespace trundle
