#pragma once

#include "solvers/steps/forces/drags.hpp"
#include "solvers/steps/forces/pair_field.hpp"
#include "solvers/steps/forces/springs.hpp"

namespace trundle {

/// The part of a step that adds springs, users' forces and drag, after the contacts and before rigid
/// friction.
class ForceStage {
 public:
  ForceStage(const Model& model, CpuBackend* grains, Balls& balls, const Workers& workers);

  /// Call at the start and after changes, when the velocities stand at the clock's time.
  void restart();
  /// Call when the grains have been sorted.
  void follow_sorting(std::span<const std::uint32_t> order);

  /// Adds the forces to the loads. Returns the square of the quickest rate that it saw in a formula, in
  /// 1/s^2.
  double apply(const Clock& clock, Ledger& ledger, Ledger& power);
  /// Once the kick is planned: books the forces' work, and foresees the next step's velocities.
  void review(const Clock& clock, Ledger& power);

  /// The motion that `review` has foreseen for each sphere, if any force needs it. It must go with a grain
  /// that passes to another process.
  std::span<Motion> expected() { return expected_; }
  [[nodiscard]] const Springs& springs() const { return springs_; }
  /// True if a force is still to begin, so that stillness now is not rest.
  [[nodiscard]] bool has_more_to_come(double time) const;

  /// After the spheres, since a reader also restarts.
  void serialise(Archive& archive, const Clock& clock);
  void serialise_lists(Archive& archive);

 private:
  /// Spheres are taken in batches, which are shared among threads and keep their own sums.
  static constexpr std::size_t kBatch = 512;
  struct Batch {
    Ledger power;
    double quickest = 0;
  };

  template <class Work>
  void for_batches(const Work& work);
  void index_by_id();
  void call_functions(const Clock& clock);
  void apply_formula(const AppliedForce& force, const Clock& clock, std::size_t begin, std::size_t end,
                     Batch& batch);
  void add_pushes(std::size_t begin, std::size_t end) const;
  [[nodiscard]] const Motion& motion_now(std::size_t i, const Sphere& sphere) const {
    return expected_.empty() ? sphere.motion : expected_[i];
  }
  void refuse_unless_finite(const Push& push, const Origin& origin, std::size_t i, const Clock& clock) const;

  const Model& model_;
  const Workers& workers_;
  AllSpheres spheres_;
  Springs springs_;
  Drags drags_;
  std::vector<PairField> pair_fields_;
  std::vector<Batch> batches_;
  std::vector<Push> pushes_;  // Empty if there are only springs and drag.
  // Velocities lag by half a step. Forces that depend on them get them carried forward by the last kick's
  // acceleration, which makes those forces second order. Empty if there are none.
  std::vector<Motion> expected_;
  std::vector<std::uint32_t> by_id_;  // Empty unless a pair force or function needs it.
};

}  // namespace trundle
