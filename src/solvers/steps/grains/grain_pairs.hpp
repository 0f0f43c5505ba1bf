#pragma once

#include <memory>

#include "solvers/steps/grains/kernels.hpp"

namespace trundle {

/// The new index of a grain that has been removed.
inline constexpr std::uint32_t kGone = UINT32_MAX;

/// How sorted grains are cut into blocks: enough to share among threads, and small enough to stay in cache.
class Blocks {
 public:
  explicit Blocks(std::size_t grains);

  [[nodiscard]] std::size_t count() const { return (grains_ + (1U << shift_) - 1) >> shift_; }
  [[nodiscard]] std::uint32_t begin(std::size_t block) const {
    return static_cast<std::uint32_t>(block << shift_);
  }
  [[nodiscard]] std::uint32_t end(std::size_t block) const { return std::min(grains_, begin(block + 1)); }
  [[nodiscard]] std::uint32_t of(std::uint32_t grain) const { return grain >> shift_; }

 private:
  std::uint32_t grains_, shift_;
};

/// The loads on grains, seen in double precision whichever they are kept in.
class GrainLoads {
 public:
  explicit GrainLoads(GrainLoad<float>* loads) : single_(loads) {}
  explicit GrainLoads(GrainLoad<double>* loads) : double_(loads) {}

  [[nodiscard]] Load get(std::size_t grain) const {
    return single_ != nullptr ? read(single_[grain]) : read(double_[grain]);
  }
  void set(std::size_t grain, const Load& load) const {
    single_ != nullptr ? write(load, single_[grain]) : write(load, double_[grain]);
  }

 private:
  template <class Real>
  static Load read(const GrainLoad<Real>& from) {
    return {vector_cast<double>(from.elastic.xyz), vector_cast<double>(from.lossy.xyz),
            vector_cast<double>(from.torque.xyz)};
  }

  template <class Real>
  static void write(const Load& load, GrainLoad<Real>& to) {
    to.elastic.xyz = vector_cast<Real>(load.elastic);
    to.lossy.xyz = vector_cast<Real>(load.lossy);
    to.torque.xyz = vector_cast<Real>(load.torque);
  }

  GrainLoad<float>* single_ = nullptr;
  GrainLoad<double>* double_ = nullptr;
};

/// The contacts between grains, and the loads on grains, in the precision that the scene asks for.
class GrainPairs {
 public:
  static std::unique_ptr<GrainPairs> make(const Model& model, Particles& grains, const Workers& workers);
  virtual ~GrainPairs() = default;

  /// Puts the grains in the grid's order, lists their neighbours, and carries the contacts' history over.
  /// `places` holds the new index of each grain of the last list. The loads must be zero, and may move.
  /// `is_ghost` is empty or in the new order, and no pair of two ghosts is listed.
  virtual void rebuild_neighbours(const SphereGrid& grid, std::span<const std::uint32_t> places, double skin,
                                  std::span<const std::uint8_t> is_ghost) = 0;
  /// Adds the forces between grains to their loads, but for those that `receive` brings.
  virtual StiffnessRate touch(double elapsed) = 0;
  /// Adds the forces that other blocks have left for this one.
  virtual void receive(std::size_t block) = 0;
  virtual Moved move(std::size_t block, const Clock& clock, std::span<const PlannedMotion> plans) = 0;

  virtual GrainLoads loads() = 0;

  /// Calls `visit(first, second, history)` for each of a block's contacts.
  using ContactVisitor = std::function<void(std::uint32_t, std::uint32_t, const laws::History<double>&)>;
  virtual void for_each_contact(std::size_t block, const ContactVisitor& visit) const = 0;

  struct Contact {
    std::uint32_t first, second;
    laws::History<double> history;
  };
  /// Contacts from another process, for the next `rebuild_neighbours` to carry over. Its `places` translate
  /// their grains.
  virtual void take_over(std::span<const Contact> contacts) = 0;
  /// Call when these grains have been changed from outside.
  virtual void probe(std::span<const std::uint32_t> grains) = 0;

  /// For checkpoints: fits the blocks to the grains as they now are, with no loads and no lists.
  virtual void clear() = 0;
  /// Lists a pair, as touching.
  virtual void add_contact(std::uint32_t first, std::uint32_t second,
                           const laws::History<double>& history) = 0;
  /// A reader keeps the contacts that have been added.
  virtual void serialise_lists(Archive& archive) = 0;
};

}  // namespace trundle
