#pragma once

#include "solvers/steps/grain_engine.hpp"
#include "solvers/steps/grains/close_faces.hpp"
#include "solvers/steps/grains/ghosts.hpp"
#include "solvers/steps/grains/grain_pairs.hpp"

namespace trundle {

/// The engine for grains that are all in this process: their motion, their contacts with one another, and
/// those with surfaces. All of them are at hand.
class CpuBackend final : public ParticleBackend {
 public:
  CpuBackend(const Model& model, Particles grains, const Workers& workers);

  [[nodiscard]] std::size_t size() const override { return grains_.size(); }
  [[nodiscard]] GrainSurvey survey() const override { return GrainSurvey(grains_); }
  CpuBackend* local() override { return this; }

  Speeds move(const Clock& clock, Ledger& ledger) override;
  /// Also sorts the grains.
  void rebuild_neighbours(const StepContext& context, double skin, Ledger& ledger) override;
  StiffnessRate touch(const StepContext& context) override;
  double plan(const StepContext& context, Ledger& power) override;

  std::vector<Encounter> find_near(std::span<const Body> balls, double skin) override;
  std::vector<std::uint32_t> take_in_hand(std::span<const std::uint64_t> ids) override;
  [[nodiscard]] const Particles& at_hand() const override { return grains_; }
  void add_load(std::size_t i, const Load& load) override;

  const Particles& gather(const Bounds& /*region*/) override { return grains_; }
  std::vector<Surfaces::Passing> find_passing(const Surfaces& surfaces) override {
    return surfaces.find_passing(grains_);
  }
  OutletScan look_in_outlets() override { return trundle::look_in_outlets(model_, grains_, in_outlets_); }
  void synchronise(const Clock& clock, Ledger& ledger) override;
  void exchange(const Particles& newcomers) override;
  Particles& edit() override { return grains_; }

  [[nodiscard]] SphereReport report(std::size_t i, const Clock& clock) const override;
  void visit_by_id(const Clock& clock, const SphereVisitor& visit) const override;
  [[nodiscard]] bool spins_faster_than(double rate) const override;
  void add_totals(const Clock& clock, Totals& totals) const override;
  void add_surface_loads(const StepContext& context, std::span<SurfaceLoad> loads) const override;
  void add_contact_reports(std::vector<ContactReport>& reports) const override;
  [[nodiscard]] std::optional<Collapse> find_collapse() const override;

  void save(Archive& archive) const override;
  void restore(const StepContext& context, Archive& archive) override;
  bool serialise_lists(Archive& archive) override;

  [[nodiscard]] const Particles& all() const { return grains_; }
  /// For each grain, its index before the last `rebuild_neighbours`.
  [[nodiscard]] std::span<const std::uint32_t> last_sorting() const { return grid_.order(); }
  [[nodiscard]] const SphereGrid& grid() const { return grid_; }
  [[nodiscard]] Sphere sphere(std::size_t i) const { return sphere_of(grains_, i); }
  [[nodiscard]] Load load(std::size_t i) const { return loads_.get(i); }
  void set_load(std::size_t i, const Load& load) { loads_.set(i, load); }

  /// The motion `duration` into the coming kick.
  [[nodiscard]] Motion motion_after(std::size_t i, double duration, const Clock& clock) const {
    const Sphere grain = sphere(i);
    const std::vector<PlannedMotion>& plans = blocks_[cuts_.of(static_cast<std::uint32_t>(i))].plans;
    const auto plan = std::ranges::lower_bound(plans, i, {}, &PlannedMotion::grain);
    if (plan != plans.end() && plan->grain == i)
      return between(grain.motion, plan->next, duration / clock.kick());
    return kicked(grain, load(i), model_.world.gravity, duration);
  }
  [[nodiscard]] Motion motion_now(std::size_t i, const Clock& clock) const {
    return motion_after(i, clock.lag(), clock);
  }

  // For a run that is shared with other processes.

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
  /// Before `touch`: takes the ghosts' states from their owners.
  void show_ghosts(std::span<const GhostState> states);
  /// After `touch`: makes the ghosts fixed grains with no load, so that all else passes them over.
  void hold_ghosts();
  /// Takes the grains back into a periodic cell. `rebuild_neighbours` does so too.
  void wrap_into_cell(Ledger& ledger);

  using TouchVisitor = std::function<void(std::uint32_t, std::span<const LoggedContact>)>;
  [[nodiscard]] StoredGrain stored(std::uint32_t i) const;
  void for_each_pair(const GrainPairs::ContactVisitor& visit) const;
  /// Visits the grains that touch surfaces.
  void for_each_touching(const TouchVisitor& visit) const;

 private:
  struct NearSurface {
    std::uint32_t grain;
    SurfaceContacts surfaces;
    CloseFaces close;
  };

  struct Block {
    std::vector<NearSurface> near;  // Both by ascending grain.
    std::vector<PlannedMotion> plans;
    Moved moved;
    StiffnessRate stiffness_rate;
    Ledger ledger;
  };

  [[nodiscard]] std::vector<std::uint32_t> places_after_removal() const;
  [[nodiscard]] std::vector<NearSurface> take_near(std::span<const std::uint32_t> places);
  void find_faces(const StepContext& context, double skin, std::vector<NearSurface> before);
  [[nodiscard]] double depth_between(std::uint32_t first, std::uint32_t second) const;

  const Model& model_;
  const Workers& workers_;
  Particles grains_;
  std::vector<std::uint32_t> in_outlets_;
  std::vector<std::uint32_t> removed_;                              // Since the lists were made.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> returning_;  // Some of those, and what each came as.
  std::vector<std::uint32_t> ghosts_;
  std::vector<std::uint8_t> is_ghost_;
  Blocks cuts_;
  std::vector<Block> blocks_;
  SphereGrid grid_;
  std::unique_ptr<GrainPairs> pairs_;
  GrainLoads loads_;
};

}  // namespace trundle
