#pragma once

#include "backends/cpu/ghosts.hpp"
#include "backends/mpi/partition.hpp"
#include "backends/mpi/row.hpp"

namespace trundle::mpi {

/// Which of a rank's grains are ghosts on which other ranks, and where its own ghosts come from. A grain is
/// one ghost there however many of its periodic images are near, since contacts go by the nearest image.
class Halo {
 public:
  /// Calls `offer(row, index)` for each of the rank's own grains, which `refresh` will find at `index`.
  using Offer = std::function<void(const Row&, std::uint32_t)>;
  using OwnGrains = std::function<void(const Offer&)>;

  /// Every rank calls this. Returns as ghosts all grains whose gap to one of this rank's may be under `skin`.
  std::vector<Row> connect(Team& team, const Partition& partition, const PeriodicCell& cell,
                           double largest_radius, double skin, const OwnGrains& own);
  /// Follows a sorting of the grains: `order` holds each one's index before it.
  void renumber(std::span<const std::uint32_t> order);
  /// Every rank calls this. Returns the ghosts as their owners now have them, in the order in which they
  /// came.
  std::span<const GhostState> refresh(Team& team, const Particles& grains);

  [[nodiscard]] std::size_t neighbours() const { return received_.size(); }

  void serialise(Archive& archive) { archive(sent_, received_); }

 private:
  std::map<int, std::vector<std::uint32_t>> sent_;
  std::map<int, std::size_t> received_;
  std::vector<GhostState> outgoing_, incoming_;
};

}  // namespace trundle::mpi
