#pragma once

#include <functional>
#include <memory>

#include "model/model.hpp"
#include "trundle/results.hpp"

namespace trundle {

class Archive;
class ParticleBackend;
class Workers;

inline Vector to_public(const Vec3& a) { return {a.x, a.y, a.z}; }
inline Vec3 from_public(const Vector& a) { return {a[0], a[1], a[2]}; }

/// A sphere as recorders see it.
struct SphereReport : SphereState {
  MaterialIndex material = 0;
};

using SphereVisitor = std::function<void(const SphereReport&)>;

struct WalkerReport {
  std::size_t ball;
  double heading, turn_rate, speed, forward_force, side_force;
};

/// All that an outlet has taken so far.
struct OutletTally {
  std::uint64_t count = 0;
  double mass = 0;
};

/// One point of contact. Its line runs from a sphere's or body's centre to the other's centre, across a
/// periodic face if need be, or to the place that it touches on a surface.
struct ContactReport {
  Vec3 start, end;
  Vec3 force;  ///< On the side at `start`.
  Vec3 normal;
  std::uint64_t id, other_id;  ///< `other_id` counts surfaces from 1 if it is one.
  bool with_surface = false;
};

/// Contacts that need not all be in this process at once. They are best read in order, and before the next
/// step.
struct ContactList {
  std::size_t size = 0;
  std::function<ContactReport(std::size_t)> at;
};

/// What a program may change between steps.
struct Editable {
  std::vector<Body>& balls;  ///< In the order of their ids. Balls may be added and removed.
  Particles& grains;
};

/// Moves a scene through time, and tells how it stands. Looking never changes a bit of what follows.
class Solver {
 public:
  virtual ~Solver() = default;

  /// Takes at most `most_steps` toward `time`. Returns true once it is there, as nearly as the solver can be,
  /// or at rest in a scene that runs until rest. Throws RunError if the run blows up.
  virtual bool advance(double time, std::uint64_t most_steps) = 0;

  /// Between these two calls nothing else may be called, and the model's forces may change. The energy that
  /// the changes add counts as work.
  virtual Editable begin_edit() = 0;
  virtual void end_edit(double step) = 0;

  [[nodiscard]] virtual double time() const = 0;
  /// The shortest. 0 if the solver arrives at any time exactly.
  [[nodiscard]] virtual double step() const = 0;
  [[nodiscard]] virtual std::uint64_t steps() const = 0;
  /// Nothing moves, relative to what it lies on.
  [[nodiscard]] virtual bool at_rest() const = 0;

  [[nodiscard]] virtual std::span<const Body> balls() const = 0;
  [[nodiscard]] virtual BodyState body(std::size_t ball) const = 0;
  /// For a held ball, the least coefficient of friction that would have kept it from slipping so far.
  [[nodiscard]] virtual std::optional<double> friction_needed(std::size_t /*ball*/) const {
    return std::nullopt;
  }
  /// Grains, in no particular order, and then balls.
  [[nodiscard]] virtual std::size_t sphere_count() const = 0;
  [[nodiscard]] virtual SphereReport sphere(std::size_t index) const = 0;
  virtual void visit_grains_by_id(const SphereVisitor& /*visit*/) const {}
  [[nodiscard]] virtual Totals totals() const = 0;
  [[nodiscard]] virtual std::vector<SurfaceLoad> surface_loads() const = 0;
  /// With the forces of the last step. The precise solver has none to give.
  [[nodiscard]] virtual ContactList contact_list() const { return {}; }
  [[nodiscard]] std::vector<ContactReport> contacts() const;
  /// In the order of the model's outlets.
  [[nodiscard]] virtual std::span<const OutletTally> outlets() const { return {}; }
  [[nodiscard]] virtual const std::vector<std::string>& warnings() const = 0;
  /// The time at which a spring broke.
  [[nodiscard]] virtual std::optional<double> broken_at(const Spring& spring) const = 0;
  [[nodiscard]] virtual std::vector<WalkerReport> walkers() const { return {}; }
  /// When walkers first reached their goals, by name.
  [[nodiscard]] virtual std::map<std::string, double> arrivals() const { return {}; }
  /// The impacts that have ended since the last call.
  virtual std::vector<Impact> take_impacts() = 0;

  /// Writes all that has changed since the start, or reads it into a solver that was made from the same
  /// scene.
  virtual void serialise(Archive& archive) = 0;
};

/// What a run uses.
struct Hardware {
  unsigned threads = 0;  ///< 0 for every core.
  /// If it is empty, the grains stay in this process.
  std::function<std::unique_ptr<ParticleBackend>(const Model&, Particles, const Workers&)> make_backend;
};

/// The model must outlive the solver.
std::unique_ptr<Solver> make_solver(const Model& model, Start start, const Hardware& hardware);

/// What stays as it was at the start.
inline double balance(const Totals& totals) {
  return totals.kinetic + totals.potential + totals.elastic + totals.dissipated - totals.work;
}

/// Sixteen hexadecimal digits that depend on every bit of the spheres' state.
std::string state_hash(const Solver& solver);

}  // namespace trundle
