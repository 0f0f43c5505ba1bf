#pragma once

#include "backends/cuda/engine/grain_store.hpp"
#include "backends/cuda/engine/model_copy.hpp"
#include "systems/forces/force_rules.hpp"

namespace trundle::cuda {

/// What the ForceStage does for grains on the CPU.
class GrainForces {
 public:
  GrainForces(const Model& model, GrainStore& grains, ModelCopy& copy)
      : model_(model),
        grains_(grains),
        foresees_(depends_on_motion(model.forces)),
        drags_(copy.of_each(model.forces.drags, [&](const Drag& drag) {
          return FlatDrag{copy.of(drag.on), drag.law, drag.wind};
        })) {
    for (const AppliedForce& force : model.forces.applied) {
      selections_.push_back(copy.of(force.on));
      if (!model.grain_sets.empty()) device_.prepare(force.formula);
    }
  }

  /// Call when the velocities have been brought up to the clock's time.
  void forget() { expected_.resize(0); }

  void reorder(const Buffer<std::uint32_t>& order) {
    if (expected_.size() > 0) grains_.reorder_column(expected_, order, spare_);
  }

  void append(const Particles& newcomers) {
    if (expected_.size() == 0) return;
    std::vector<Motion> motions(newcomers.size());
    for (std::size_t i = 0; i < motions.size(); ++i) motions[i] = newcomers.sphere(i).motion;
    expected_.append(motions);
  }

  /// Adds the forces to the loads. Returns the square of the quickest rate that it saw in a formula.
  double apply(const Clock& clock, Ledger& power) {
    pushes_.resize(0);
    double quickest = 0;
    for (std::size_t k = 0; k < selections_.size(); ++k)
      quickest = max(quickest, apply_formula(model_.forces.applied[k], selections_[k], clock));
    if (pushes_.size() == 0 && drags_.empty()) return 0;
    power.add(device_
                  .run(AddForces{grains_.columns(), grains_.loads(), or_null(pushes_), or_null(expected_),
                                 drags_, model_.world.gravity, clock.kick()},
                       grains_.size())
                  .ledger);
    return quickest;
  }

  /// Once the kick is planned: returns the power of the pushes, and foresees the next step's velocities.
  Ledger review(const Kicks& kicks) {
    if (foresees_) expected_.resize(grains_.size());
    if (pushes_.size() == 0 && !foresees_) return {};
    const Ledger power =
        device_
            .run(ReviewForces{grains_.columns(), kicks, or_null(pushes_), or_null(expected_)}, grains_.size())
            .ledger;
    pushes_.resize(0);
    return power;
  }

 private:
  // So many grains at a time, since a formula's inputs and slopes take more memory than a grain does.
  static constexpr std::uint32_t kBatch = 1 << 20;

  template <class T>
  static T* or_null(const Buffer<T>& buffer) {
    return buffer.size() > 0 ? buffer.data() : nullptr;
  }

  double apply_formula(const AppliedForce& force, const FlatSelection& on, const Clock& clock) {
    const double share = share_of_kick(force, clock);
    if (share == 0) return 0;
    const bool adds = pushes_.size() > 0;
    pushes_.resize(grains_.size());
    StageSum sum;
    for (std::uint32_t first = 0; first < grains_.size(); first += kBatch) {
      const std::uint32_t count = std::min(kBatch, grains_.size() - first);
      device_.run(WriteFormulaInputs{grains_.columns(), or_null(expected_), model_.world.cell, clock.time(),
                                     first, inputs_.resize(count)},
                  count);
      const double* outputs = evaluate(force.formula, outputs_);
      const double* slopes = looks_at_slopes(force, clock) ? evaluate(force.slopes, slopes_) : nullptr;
      sum.include(device_.run(
          TakeFormulaOutputs{grains_.columns(), on, share, first, outputs, slopes, adds, pushes_.data()},
          count));
    }
    if (sum.faulty != UINT64_MAX) fail_not_finite(force.origin, model_.grain_name(sum.faulty), clock);
    return sum.stiffness_rate.quickest;
  }

  const double* evaluate(const lang::Formula& formula, Buffer<double>& outputs) {
    device_.evaluate(formula, reinterpret_cast<const double*>(inputs_.data()),
                     outputs.resize(inputs_.size() * formula.output_count()),
                     static_cast<std::uint32_t>(inputs_.size()));
    return outputs.data();
  }

  const Model& model_;
  GrainStore& grains_;
  Device& device_ = grains_.device();
  const bool foresees_;
  std::span<const FlatDrag> drags_;
  std::vector<FlatSelection> selections_;  // By formula.
  Buffer<Push> pushes_{device_};
  Buffer<Motion> expected_{device_}, spare_{device_};
  Buffer<AppliedForce::Inputs> inputs_{device_};
  Buffer<double> outputs_{device_}, slopes_{device_};
};

}  // namespace trundle::cuda
