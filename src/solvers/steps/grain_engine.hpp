#pragma once

#include "solvers/solver.hpp"
#include "solvers/steps/flow/outlets.hpp"
#include "solvers/steps/surface_contacts.hpp"

namespace trundle {

class CpuBackend;

/// What the skin and the watchdog need to know of the grains.
struct GrainSurvey {
  std::uint64_t touching = 0;  ///< Those that have a radius.
  double diameters = 0;        ///< Their sum.
  double least_radius = kInfinity;
  double mass_times_radius = 0;  ///< The sum over those that move.

  GrainSurvey() = default;
  explicit GrainSurvey(const Particles& grains);
  void include(const Particles& grains, std::size_t i);
  void include(const GrainSurvey& other);
};

/// A grain that may touch a ball before the lists are next made.
struct Encounter {
  std::uint32_t ball;
  std::uint32_t grain;  ///< Among those at hand.
};

/// The grains of a run, wherever they are kept: in this process, on a GPU, or shared among processes. The
/// Stepper keeps all else, and calls the stages of each step in order. An engine may do a later stage's work
/// early.
class ParticleBackend {
 public:
  virtual ~ParticleBackend() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual GrainSurvey survey() const = 0;
  /// Not null if every grain is in this process, where the Stepper's ForceStage then reaches them. Any other
  /// engine applies drag and formulas to its own grains, in `plan`.
  virtual CpuBackend* local() { return nullptr; }

  // The stages of a step.

  /// Kicks the velocities with the loads, moves the grains, and clears the loads.
  virtual Speeds move(const Clock& clock, Ledger& ledger) = 0;
  /// Lists what each grain may touch, if no gap closes by more than `skin`. Contacts keep their history. It
  /// is called at the start, after every change, and whenever the skin is used up.
  virtual void rebuild_neighbours(const StepContext& context, double skin, Ledger& ledger) = 0;
  /// Adds the forces between grains, and those from surfaces but for rigid friction.
  virtual StiffnessRate touch(const StepContext& context) = 0;
  /// Solves rigid friction, once all other forces are in the loads. Returns the square of the quickest rate
  /// of the formulas that it has itself applied, in 1/s^2.
  virtual double plan(const StepContext& context, Ledger& power) = 0;

  // Balls touch the grains that are at hand, between `move` or `rebuild_neighbours` and `touch`.

  /// After `rebuild_neighbours`: takes in hand at least the grains whose gap to a ball is under `skin`. By
  /// ascending ball.
  virtual std::vector<Encounter> find_near(std::span<const Body> balls, double skin) = 0;
  /// After `restore`: takes in hand the grains with these ids, which may repeat, and returns the index of
  /// each.
  virtual std::vector<std::uint32_t> take_in_hand(std::span<const std::uint64_t> ids) = 0;
  /// As they stand after the last `move`.
  [[nodiscard]] virtual const Particles& at_hand() const = 0;
  virtual void add_load(std::size_t at_hand, const Load& load) = 0;

  // Changes. `rebuild_neighbours` follows each.

  /// At least the grains that reach into `region` or its periodic images. Valid until the next call of
  /// anything.
  virtual const Particles& gather(const Bounds& region) = 0;
  /// What Surfaces::find_passing finds among all grains.
  virtual std::vector<Surfaces::Passing> find_passing(const Surfaces& surfaces) = 0;
  /// What trundle::look_in_outlets finds among all grains. Those inside are removed by the next `exchange`.
  virtual OutletScan look_in_outlets() = 0;
  /// Brings the velocities up to the clock's time, and clears the loads. The next two need that first.
  virtual void synchronise(const Clock& clock, Ledger& ledger) = 0;
  /// Removes the grains that are in outlets, and adds others.
  virtual void exchange(const Particles& newcomers) = 0;
  /// All grains, for a program that changes their positions, velocities and spins.
  virtual Particles& edit() = 0;

  // Between steps. Looking changes no bit of what follows.

  /// With the motion at the clock's time. Most callers go through the indices in order.
  [[nodiscard]] virtual SphereReport report(std::size_t index, const Clock& clock) const = 0;
  /// Reports every grain, by ascending id.
  virtual void visit_by_id(const Clock& clock, const SphereVisitor& visit) const;
  /// In rad/s. It may also be asked right after `move`.
  [[nodiscard]] virtual bool spins_faster_than(double rate) const = 0;
  virtual void add_totals(const Clock& clock, Totals& totals) const = 0;
  virtual void add_surface_loads(const StepContext& context, std::span<SurfaceLoad> loads) const = 0;
  virtual void add_contact_reports(std::vector<ContactReport>& reports) const = 0;
  /// The same, for an engine that would rather not bring them all together.
  [[nodiscard]] virtual ContactList contact_list() const;
  /// Asked only when a Strain has told of a collapse.
  [[nodiscard]] virtual std::optional<Collapse> find_collapse() const = 0;

  // Checkpoints.

  /// Writes the records of stored_grains.hpp, which every engine can read.
  virtual void save(Archive& archive) const = 0;
  /// Replaces all grains by those of the records. The context is the one in which they were saved.
  virtual void restore(const StepContext& context, Archive& archive) = 0;
  /// Writes or reads what else this engine needs to go on to the same bits, headed by `is_own_part`. Returns
  /// false if another engine wrote it; the lists are then made again right after the next `move`.
  virtual bool serialise_lists(Archive& archive) = 0;
};

}  // namespace trundle
