#pragma once

#include "solvers/steps/grains/grain_pairs.hpp"
#include "solvers/steps/surface_contacts.hpp"

namespace trundle {

/// The grains of a run: their motion, their contacts with one another, and those with surfaces.
class GrainSolver {
 public:
  GrainSolver(const Model& model, Grains grains, const Workers& workers);

  [[nodiscard]] std::size_t size() const { return grains_.size(); }
  [[nodiscard]] const Grains& all() const { return grains_; }
  /// Its places are the grains' indices.
  [[nodiscard]] const SphereGrid& grid() const { return grid_; }
  [[nodiscard]] Sphere sphere(std::size_t i) const {
    const auto& [position, radius] = grains_.position[i];
    const auto& [velocity, inverse_mass] = grains_.velocity[i];
    const double inverse_inertia =
        radius > 0 ? inverse_mass / (laws::kSolidInertiaRatio * radius * radius) : 0;
    return {position,           {velocity, grains_.spin[i].xyz}, radius, inverse_mass, inverse_inertia,
            grains_.material(i)};
  }
  [[nodiscard]] Load load(std::size_t i) const { return loads_.get(i); }
  void set_load(std::size_t i, const Load& load) { loads_.set(i, load); }
  void add_load(std::size_t i, const Load& load);

  // The stages of a step, in order.
  Speeds move(const Clock& clock, Ledger& ledger);
  /// Sorts the grains, and lists what each may touch.
  void relist(const StepContext& context, double skin, Ledger& ledger);
  Strain touch_pairs(const Clock& clock) { return pairs_->touch(clock.elapsed()); }
  /// Also gathers what touch_pairs has left for other blocks.
  Strain touch_surfaces(const StepContext& context);
  /// Solves rigid friction, once all other forces are in the loads.
  void plan(const StepContext& context, Ledger& power);

  /// Brings the velocities up to the clock's time, and hands out the grains for changes.
  Grains& begin_edit(const Clock& clock, Ledger& ledger);
  /// Once in an edit, before any grains are appended. The indices ascend. The others keep their contacts.
  void remove(std::span<const std::uint32_t> indices);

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
  void add_totals(const Clock& clock, Totals& totals) const;
  void add_surface_loads(const StepContext& context, std::span<SurfaceLoad> loads) const;
  void add_contact_reports(std::vector<ContactReport>& reports) const;
  [[nodiscard]] std::optional<Collapse> find_collapse() const;

 private:
  struct NearSurface {
    std::uint32_t grain;
    SurfaceContacts surfaces;
  };

  struct Block {
    std::vector<NearSurface> near;  // Both by ascending grain.
    std::vector<PlannedMotion> plans;
    Moved moved;
    Strain strain;
    Ledger ledger;
  };

  void wrap_into_cell(Ledger& ledger);
  [[nodiscard]] std::vector<std::uint32_t> places_after_removal() const;
  [[nodiscard]] std::vector<NearSurface> take_near(std::span<const std::uint32_t> places);
  void find_faces(const StepContext& context, double skin, std::vector<NearSurface> before);
  [[nodiscard]] double depth_between(std::uint32_t first, std::uint32_t second) const;

  const Model& model_;
  const Workers& workers_;
  Grains grains_;
  std::vector<std::uint32_t> removed_;  // Since the lists were made.
  Blocks cuts_;
  std::vector<Block> blocks_;
  SphereGrid grid_;
  std::unique_ptr<GrainPairs> pairs_;
  GrainLoads loads_;
};

}  // namespace trundle
