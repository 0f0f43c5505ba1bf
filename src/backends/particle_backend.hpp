#pragma once

#include "contact/servo_load.hpp"
#include "core/parallel.hpp"
#include "state/probed_grain.hpp"
#include "state/report.hpp"
#include "state/state.hpp"

namespace trundle {

/// A particle that may touch a body before the lists are next made.
struct Encounter {
  std::uint32_t body;
  std::uint32_t particle;  ///< Among those at hand.
};

/// The kernels for a run's particles, wherever those are kept: in the State, on a GPU, or shared among
/// processes. A backend is made for one State, from which it reads the clock and the surfaces. The solver
/// calls the stages of each step in order, and a backend may do a later stage's work early.
class ParticleBackend {
 public:
  virtual ~ParticleBackend() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  /// It may also be asked right after `move`.
  [[nodiscard]] virtual ParticleSurvey survey() const = 0;

  // The stages of a step.

  /// Kicks the velocities with the loads, moves the particles, and clears the loads.
  virtual Speeds move(Ledger& ledger) = 0;
  /// Lists what each particle may touch, if no gap closes by more than `skin`. Contacts keep their history.
  /// It is called at the start, after every change, and whenever the skin is used up.
  virtual void rebuild_neighbours(double skin, Ledger& ledger) = 0;
  /// Adds the forces between particles, and those from surfaces but for rigid friction.
  virtual StiffnessRate add_contact_forces() = 0;
  /// Solves rigid friction, once all other forces are in the loads. A backend that keeps the particles
  /// elsewhere first applies drag and formulas to them, and returns the square of those formulas' quickest
  /// rate, in 1/s^2.
  virtual double solve_velocities(Ledger& power) = 0;
  /// After that, for a surface that has a servo.
  [[nodiscard]] virtual ServoLoad servo_load(std::uint32_t surface, const Vec3& axis) const = 0;

  // Bodies touch the particles that are at hand, before `add_contact_forces`.

  /// After `rebuild_neighbours`: takes in hand at least the particles whose gap to a body is under `skin`. By
  /// ascending body.
  virtual std::vector<Encounter> find_near(std::span<const Body> bodies, double skin) = 0;
  /// On resuming: takes in hand the particles with these ids, which may repeat, and returns the index of
  /// each.
  virtual std::vector<std::uint32_t> take_in_hand(std::span<const std::uint64_t> ids) = 0;
  /// As they stand after the last `move`.
  [[nodiscard]] virtual const Particles& at_hand() const = 0;
  virtual void add_load(std::size_t at_hand, const Load& load) = 0;

  // Changes, after `move` or `synchronise`. `rebuild_neighbours` follows.

  /// At least the particles that reach into `region` or its periodic images. Valid until the next call of
  /// anything.
  virtual const Particles& gather(const Bounds& region) = 0;
  /// What Surfaces::find_passing finds among all particles.
  virtual std::vector<Passing> find_passing() = 0;
  /// What trundle::scan_outlets finds among all particles.
  virtual OutletScan scan_outlets() = 0;
  /// Removes those that the last scan found inside, and adds others.
  virtual void exchange(const Particles& newcomers) = 0;
  /// Brings the velocities up to the clock's time, and clears the loads.
  virtual void synchronise(Ledger& ledger) = 0;
  /// After `synchronise`: all particles, for a program that changes their motion.
  virtual Particles& edit() = 0;

  // Between steps. Looking changes no bit of what follows.

  /// With the motion at the clock's time. Most callers go through the indices in order.
  [[nodiscard]] virtual SphereReport report(std::size_t index) const = 0;
  /// Reports every spherical grain, by ascending id.
  virtual void visit_by_id(const SphereVisitor& visit) const;
  virtual void add_totals(Totals& totals) const = 0;
  /// What the particles did to the surfaces in the last step, of which there must be some.
  [[nodiscard]] virtual LoadSample sample_loads(bool with_spots) const = 0;
  /// At least those that reach into a probe, with all their contacts but those with bodies.
  [[nodiscard]] virtual std::vector<ProbedGrain> probed_grains() const = 0;
  [[nodiscard]] virtual ContactList contact_list() const = 0;
  /// Asked only when a StiffnessRate has told of a collapse.
  [[nodiscard]] virtual std::optional<Collapse> find_collapse() const = 0;

  // Checkpoints.

  /// Writes the records of state/particle_records.hpp, which every backend can read.
  virtual void save(Archive& archive) const = 0;
  /// Replaces all particles by those of the records. The State's clock, surfaces and clumps are read already.
  virtual void restore(Archive& archive) = 0;
  /// Names what `serialise_lists` holds; no other backend can use it.
  [[nodiscard]] virtual std::string name_of_lists() const = 0;
  /// Writes or reads what else this backend needs to go on to the same bits. Without that, the lists must be
  /// made again right after the next `move`.
  virtual void serialise_lists(Archive& archive) = 0;

  // Snapshots.

  /// Puts into a copy of the State what the backend keeps outside it.
  virtual void pack(State& copy);
  /// Call when the State has been replaced by such a copy.
  virtual void unpack(State& state);
};

/// Of two particles that touch, with the history as the first sees it.
ContactReport report_of_pair(const Model& model, const Particles& grains, std::uint32_t first,
                             std::uint32_t second, laws::History<double> history);

}  // namespace trundle
