#include "backends/cuda/limits.hpp"

#include <fmt/format.h>

#include "backends/cuda/kernels/flat_model.hpp"

namespace trundle::cuda {
namespace {

std::string not_on_gpu(std::string_view what) {
  return fmt::format("a GPU cannot run {}; use the device \"cpu\"", what);
}

void check_size(const lang::Formula& formula, const Origin& origin, std::string_view key) {
  const std::size_t registers = lang::make_tape(formula.code()).register_count;
  if (registers <= FlatFormula::kMostRegisters) return;
  origin.refuse(
      not_on_gpu(fmt::format("a '{}' that holds {} values at a time with its derivatives, but at most {}",
                             key, registers, FlatFormula::kMostRegisters)));
}

void check_formulas(const Model& model) {
  for (const Surface& surface : model.surfaces) {
    const auto* ground = std::get_if<TerrainShape>(&surface.shape);
    const auto* relief =
        ground != nullptr ? ground->terrain->view().relief_at.target<ReliefFormula>() : nullptr;
    if (relief != nullptr) check_size(relief->formula, surface.origin, "height");
  }
  const Materials& materials = model.materials;
  for (std::size_t a = 0; a < materials.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const PairLaw& pair = materials.pair(a, b);
      if (pair.features.formula)
        check_size(pair.keys.normal_force->formula(), pair.keys.normal_force->origin(), "normal_force");
    }
  }
}

}  // namespace

void check_for_gpu(const Model& model) {
  if (model.world.is_precise) model.world.origin.refuse(not_on_gpu("the precise solver"));
  for (const PairForce& force : model.forces.pairs) {
    if (model.grains_among(force.on) != nullptr) force.origin.refuse(not_on_gpu("a pair force on grains"));
  }
  check_formulas(model);
}

void check_function_for_gpu(const Model& model) {
  if (!model.grain_sets.empty()) refuse({}, not_on_gpu("a force function in a scene with grains"));
}

}  // namespace trundle::cuda
