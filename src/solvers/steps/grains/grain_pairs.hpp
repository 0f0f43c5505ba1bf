#pragma once

#include <memory>

#include "solvers/steps/grains/kernels.hpp"

namespace trundle {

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

/// The contacts between grains, and the loads on grains, in the precision that the scene asks for.
class GrainPairs {
 public:
  static std::unique_ptr<GrainPairs> make(const Model& model, Grains& grains, const Workers& workers);
  virtual ~GrainPairs() = default;

  /// Puts the grains in the grid's order, lists their neighbours, and carries the contacts' history over.
  /// The loads must be zero.
  virtual void relist(const SphereGrid& grid, double skin) = 0;
  /// Adds the forces between grains to their loads, but for those that `receive` brings.
  virtual Strain touch(double elapsed) = 0;
  /// Adds the forces that other blocks have left for this one.
  virtual void receive(std::size_t block) = 0;
  virtual Moved move(std::size_t block, const Clock& clock, std::span<const PlannedMotion> plans) = 0;

  [[nodiscard]] virtual Load load(std::size_t grain) const = 0;
  virtual void set_load(std::size_t grain, const Load& load) = 0;

  /// Calls `visit(first, second, history)` for each of a block's contacts.
  using ContactVisitor = std::function<void(std::uint32_t, std::uint32_t, const laws::History<double>&)>;
  virtual void for_each_contact(std::size_t block, const ContactVisitor& visit) const = 0;
};

}  // namespace trundle
