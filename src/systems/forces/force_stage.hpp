#pragma once

#include "core/parallel.hpp"
#include "systems/forces/anchored_springs.hpp"
#include "systems/forces/drags.hpp"
#include "systems/forces/pair_field.hpp"
#include "systems/forces/springs.hpp"

namespace trundle {

/// The part of a step that adds springs, users' forces, held loads and drag, after the contacts and before
/// rigid friction.
class ForceStage {
 public:
  ForceStage(const Model& model, State& state, const Workers& workers);

  /// If so, nothing else need be called but `restart`.
  [[nodiscard]] bool is_idle() const { return model_.forces.empty() && held_.empty(); }

  /// Call at the start and after changes, when the velocities stand at the clock's time.
  void restart();
  /// Call when the particles have been sorted, and maybe added to or removed from.
  void follow_particles();
  /// Call for a State that has been replaced between two steps.
  void resume(const Clock& clock);

  /// Adds the forces to the loads. Returns the square of the quickest rate that it saw in a formula, or in
  /// the turning of a body that it pulls round, in 1/s^2.
  double apply(const Clock& clock, Ledger& ledger, Ledger& power);
  /// Once the kick is planned: books the forces' work, and foresees the next step's velocities.
  void review(const Clock& clock, Ledger& power);
  /// Before a kick is cut short at the clock's time. Its power is that of the whole kick, and a program that
  /// changes a held load at every step would add up the difference.
  void mend_work_of_held_loads(const Clock& clock, Ledger& ledger) const;

 private:
  /// Spheres are taken in batches, which are shared among threads and keep their own sums.
  static constexpr std::size_t kBatch = 512;
  struct Batch {
    Ledger power;
    double quickest = 0;
  };

  template <class Work>
  void for_batches(const Work& work);
  double add_held_loads();
  void book_held_loads(Ledger& power) const;
  void call_functions(const Clock& clock);
  void apply_formula(const AppliedForce& force, const Clock& clock, std::size_t begin, std::size_t end,
                     Batch& batch);
  void add_pushes(std::size_t begin, std::size_t end) const;
  [[nodiscard]] ExpectedMotions expected() { return {grains_.expected, expected_of_bodies_, grains_.size()}; }
  void refuse_unless_finite(const Push& push, const Origin& origin, std::size_t i, const Clock& clock) const;

  const Model& model_;
  const Workers& workers_;
  const Stepping& stepping_;
  const std::map<std::uint64_t, HeldLoad>& held_;
  Particles& grains_;
  AllSpheres spheres_;
  Springs springs_;
  AnchoredSprings anchored_springs_;
  Drags drags_;
  std::vector<PairField> pair_fields_;
  std::vector<Batch> batches_;
  std::vector<Push> pushes_;  // Empty if there are only springs and drag.
  std::vector<Motion> expected_of_bodies_;
  std::vector<std::uint32_t> by_id_;  // Empty unless a pair force or function needs it.
};

}  // namespace trundle
