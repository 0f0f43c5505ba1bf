#pragma once

#include <functional>

#include "io/formats/sphere_file.hpp"
#include "solvers/steps/statistics.hpp"
#include "state/start.hpp"

namespace trundle {

/// The processes that read one scene together, each keeping only some of its grains. All of them make the
/// same calls in the same order.
class Peers {
 public:
  using Filler = std::function<SphereFile(const Particles& obstacles)>;

  virtual ~Peers() = default;

  /// What this process keeps of each table.
  [[nodiscard]] virtual Portion portion() const = 0;
  /// Has one process call `filler` with everyone's grains that reach into `region`. Returns the portion of
  /// the spheres that is `wanted`.
  virtual SphereFile fill(const PeriodicCell& cell, const Bounds& region, const Particles& own,
                          Portion wanted, const Filler& filler) = 0;
  /// Makes a census of this process's grains one of all grains.
  virtual void complete(Statistics& statistics) = 0;
  virtual double highest(double value) = 0;
  /// As trundle::check_overlaps. It may move grains between the processes.
  virtual void check_overlaps(const Model& model, Start& start, std::vector<std::uint32_t> lines) = 0;
};

}  // namespace trundle
