#pragma once

#include "backends/cpu/cpu_backend.hpp"
#include "backends/mpi/halo.hpp"
#include "backends/mpi/parcel.hpp"

namespace trundle::mpi {

/// What one rank held when the lists were last made.
struct Holding {
  std::uint64_t grains = 0, ghosts = 0, neighbours = 0;
  std::uint64_t work = 0;      ///< In the weights by which space is cut.
  std::uint64_t arrivals = 0;  ///< Grains that came from other ranks.
};

/// One rank's box of space and the grains in it. Grains change hands only when the lists are made. Every rank
/// calls each function that is not const, unless it says otherwise.
class Domain {
 public:
  /// The State's grains are this rank's at the start, and may lie anywhere.
  Domain(Team& team, const Model& model, State& state, const Workers& workers);

  [[nodiscard]] CpuBackend& backend() { return backend_; }
  [[nodiscard]] const CpuBackend& backend() const { return backend_; }
  /// The indices of the backend's grains that are not ghosts, ascending.
  [[nodiscard]] std::span<const std::uint32_t> own() const { return own_; }
  [[nodiscard]] Holding holding() const;

  /// What the next `rebuild_neighbours` takes up.
  struct Changes {
    std::vector<std::uint32_t> gone;  ///< Ascending.
    std::vector<Row> newcomers;       ///< Of all ranks.
    bool rebalances = false;
  };
  /// Hands on the grains that have left the box, finds the ghosts, and makes the lists. Their expected motion
  /// goes with them if it `is_foreseen`.
  void rebuild_neighbours(double skin, const Changes& changes, bool is_foreseen, Ledger& ledger);
  /// The backend's `hold_ghosts` must follow.
  void show_ghosts() { backend_.show_ghosts(halo_.refresh(team_, grains_)); }

  // Checkpoints. Only rank 0 has the archive.

  void save(Archive* archive);
  void restore(Archive* archive);
  /// Each rank's state, ghosts and lists, just as they are.
  void save_exactly(Archive* archive);
  void restore_exactly(Archive* archive);

 private:
  struct Migrant;
  static constexpr int kNobody = -1;

  void rebalance();
  [[nodiscard]] std::vector<int> find_owners(std::span<const std::uint32_t> gone) const;
  Parcel<Migrant> migrate(std::span<const int> owners);
  void list_own();
  void serialise_exactly(Archive& archive);

  Team& team_;
  const PeriodicCell& cell_;
  const Particles& grains_;
  double largest_radius_;  // Of any grain of the run.
  Partition partition_;
  CpuBackend backend_;
  Halo halo_;
  std::vector<std::uint32_t> own_;
  std::uint64_t work_ = 0, arrivals_ = 0;
  bool has_lists_ = false;
};

}  // namespace trundle::mpi
