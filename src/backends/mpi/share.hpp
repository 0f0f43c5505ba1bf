#pragma once

#include "backends/mpi/domain.hpp"
#include "systems/forces/force_stage.hpp"

namespace trundle::mpi {

/// One rank's part in each call of the ParticleBackend. Every rank makes each call, with the same arguments,
/// and rank 0 gets the result for all. Only rank 0 has what a pointer points to.
class Share {
 public:
  struct Moved {
    Speeds speeds;
    Ledger ledger;
    std::vector<Row> at_hand;  ///< By ascending id.
    bool is_interrupted = false;
    void serialise(Archive& archive) { ship(archive, speeds, ledger, at_hand, is_interrupted); }
  };

  struct Rebuilt {
    Ledger ledger;
    std::vector<Holding> holdings;
    void serialise(Archive& archive) { ship(archive, ledger, holdings); }
  };

  /// From a ball.
  struct CouplingForce {
    std::uint64_t grain;
    Load load;
  };

  struct Touched {
    StiffnessRate stiffness_rate;
    Ledger power;
    double quickest_formula = 0;
    std::string error;  ///< Of a formula. The ranks stay in step, so the run's end can still be written.
    void serialise(Archive& archive) { ship(archive, stiffness_rate, power, quickest_formula, error); }
  };

  struct Near {
    std::uint32_t ball;
    std::uint64_t grain;
  };

  Share(Team& team, const Model& model, Particles grains, const Workers& workers);

  /// Ahead of each call.
  void set_time(const Clock& clock, std::span<const Steering> steerings);
  /// Rank 0 learns of this with the next `move`. A signal handler may call it.
  static void interrupt();

  std::vector<Holding> holdings();
  ParticleSurvey survey();

  Moved move();
  /// `surfaces` are rank 0's, packed.
  Rebuilt rebuild_neighbours(const Bytes& surfaces, double skin, bool rebalances);
  /// Also plans the kick.
  Touched add_forces(const std::vector<CouplingForce>& coupling_forces);
  ServoLoad servo_load(std::uint32_t surface, const Vec3& axis);

  /// For each ball, its centre and radius.
  std::vector<Near> find_near(const std::vector<Quad<double>>& balls, double skin);
  /// The ids ascend.
  std::vector<Row> take_in_hand(const std::vector<std::uint64_t>& ids);

  std::vector<Row> gather(const Bounds& region);
  std::vector<Passing> find_passing(const Bytes& surfaces);
  OutletScan scan_outlets();
  Ledger synchronise();
  /// Returns how many grains have gone.
  std::uint64_t exchange(const std::vector<Row>& newcomers);

  std::vector<SphereReport> report(int rank, std::size_t first, std::size_t count);
  void visit_by_id(const SphereVisitor* visit);
  Totals totals();
  LoadSample sample_loads(bool with_spots);
  std::vector<ProbedGrain> probed_grains();
  /// Returns how many each rank has. They are kept until the next `move`.
  std::vector<std::size_t> list_contacts();
  std::vector<ContactReport> report_contacts(int rank, std::size_t first, std::size_t count);
  std::optional<Collapse> find_collapse();

  void save(Archive* archive) { domain_.save(archive); }
  void restore(const Bytes& surfaces, Archive* archive);
  void save_exactly(Archive* archive) { domain_.save_exactly(archive); }
  void restore_exactly(Archive* archive);

 private:
  void take_surfaces(const Bytes& surfaces);
  std::vector<Row> rows_at_hand() const;
  void resume_forces();

  Team& team_;
  const Model& model_;
  State state_;  // With this rank's particles, and with rank 0's clock and surfaces.
  const Particles& grains_ = state_.particles;
  Domain domain_;
  CpuBackend& backend_;
  Model with_forces_on_grains_;
  ForceStage forces_;
  Domain::Changes changes_;
  std::vector<std::uint32_t> in_outlets_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> at_hand_;  // Ids, ascending, and indices.
  std::vector<ContactReport> contacts_;
  bool has_fresh_ghosts_ = false, has_collapse_ = false;
};

}  // namespace trundle::mpi
