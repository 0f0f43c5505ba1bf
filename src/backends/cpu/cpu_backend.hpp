#pragma once

#include "backends/cpu/ghosts.hpp"
#include "backends/cpu/particle_surfaces.hpp"
#include "backends/particle_backend.hpp"

namespace trundle {

/// The backend that works on the State's own particles, all of which are at hand.
class CpuBackend final : public ParticleBackend {
 public:
  CpuBackend(const Model& model, State& state, const Workers& workers);

  [[nodiscard]] std::size_t size() const override { return grains_.size(); }
  [[nodiscard]] ParticleSurvey survey() const override { return survey_of(grains_); }

  Speeds move(Ledger& ledger) override;
  /// Also sorts the particles.
  void rebuild_neighbours(double skin, Ledger& ledger) override;
  StiffnessRate add_contact_forces() override;
  double solve_velocities(Ledger& power) override;
  [[nodiscard]] ServoLoad servo_load(std::uint32_t surface, const Vec3& axis) const override;

  std::vector<Encounter> find_near(std::span<const Body> bodies, double skin) override;
  std::vector<std::uint32_t> take_in_hand(std::span<const std::uint64_t> ids) override;
  [[nodiscard]] const Particles& at_hand() const override { return grains_; }
  void add_load(std::size_t i, const Load& load) override { pairs_->add_load(i, load); }

  const Particles& gather(const Bounds& /*region*/) override { return grains_; }
  std::vector<Passing> find_passing() override { return state_.surfaces.find_passing(model_, grains_); }
  OutletScan scan_outlets() override;
  void exchange(const Particles& newcomers) override;
  void synchronise(Ledger& ledger) override;
  Particles& edit() override { return grains_; }

  [[nodiscard]] SphereReport report(std::size_t i) const override;
  void visit_by_id(const SphereVisitor& visit) const override;
  void add_totals(Totals& totals) const override;
  [[nodiscard]] LoadSample sample_loads(bool with_spots) const override;
  [[nodiscard]] std::vector<ProbedGrain> probed_grains() const override;
  [[nodiscard]] ContactList contact_list() const override { return list_of(contact_reports()); }
  [[nodiscard]] std::optional<Collapse> find_collapse() const override;

  void save(Archive& archive) const override;
  void restore(Archive& archive) override;
  [[nodiscard]] std::string name_of_lists() const override { return "cpu"; }
  void serialise_lists(Archive& archive) override;

  void pack(State& /*copy*/) override {}
  void unpack(State& state) override;

  // For a run that is shared with other processes.

  /// For each particle, its index before the last rebuild.
  [[nodiscard]] std::span<const std::uint32_t> last_sorting() const { return grid_.order(); }
  [[nodiscard]] const SphereGrid& grid() const { return grid_; }
  /// After `move`: what the normal springs of these particles held at the last step, as far as this process
  /// counts them.
  [[nodiscard]] double energy_in_contacts_of(std::span<const std::uint32_t> some) const;
  /// `rebuild_neighbours` follows.
  void regroup(Regrouping change);
  /// After `restore`.
  void mark_ghosts(std::span<const std::uint32_t> ghosts);
  /// In the order in which they came.
  [[nodiscard]] std::span<const std::uint32_t> ghosts() const { return ghosts_; }
  [[nodiscard]] bool is_ghost(std::size_t i) const { return !ghosts_.empty() && is_ghost_[i] != 0; }
  /// Of two processes that have a contact, the one that owns its grain of lower id.
  [[nodiscard]] bool counts_pair(std::size_t i, std::size_t j) const {
    return ghosts_.empty() || is_ghost_[grains_.id[i] < grains_.id[j] ? i : j] == 0;
  }
  /// Before `add_contact_forces`: takes the ghosts' states from their owners.
  void show_ghosts(std::span<const GhostState> states);
  /// After it: makes the ghosts fixed grains with no load, so that all else passes them over.
  void hold_ghosts();
  /// Takes the grains back into a periodic cell. `rebuild_neighbours` does so too.
  void wrap_into_cell(Ledger& ledger);

  using TouchVisitor = std::function<void(std::uint32_t, std::span<const SurfaceContact>)>;
  [[nodiscard]] StoredGrain stored(std::uint32_t i) const;
  void for_each_pair(const ParticlePairs::ContactVisitor& visit) const;
  /// Visits the particles that touch surfaces.
  void for_each_touching(const TouchVisitor& visit) const;
  /// Those that this process counts.
  [[nodiscard]] std::vector<ContactReport> contact_reports() const;

 private:
  [[nodiscard]] std::vector<std::uint32_t> places_after_removal() const;
  [[nodiscard]] std::span<const std::uint8_t> ghost_flags() const {
    return std::span(is_ghost_).first(ghosts_.empty() ? 0 : size());
  }
  /// Of the centre of mass of the particle's grain, with what it loses on the way there.
  [[nodiscard]] std::pair<Motion, double> motion_now(std::size_t i) const;
  [[nodiscard]] double depth_between(std::uint32_t first, std::uint32_t second) const;

  const Model& model_;
  State& state_;
  Particles& grains_;
  ParticleContacts& contacts_;
  const Workers& workers_;
  std::unique_ptr<ParticlePairs> pairs_;
  ParticleSurfaces surfaces_;
  SphereGrid grid_;
  std::vector<StiffnessRate> rates_;  // By block.
  std::vector<std::uint32_t> leaving_;
  std::vector<std::uint32_t> removed_;                              // Since the lists were made.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> returning_;  // Some of those, and what each came as.
  std::vector<std::uint32_t> ghosts_;
  std::vector<std::uint8_t> is_ghost_;
};

/// Puts a particle's contacts into a block that has no list of faces yet.
void add_touching(std::uint32_t particle, std::span<const SurfaceContact> contacts, SurfaceBlock& block);

}  // namespace trundle
