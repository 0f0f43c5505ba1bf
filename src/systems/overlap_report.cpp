#include "systems/overlap_report.hpp"

#include <fmt/format.h>

namespace trundle {
namespace {

constexpr double kLargestMeanOverlap = 0.1, kAdvisedMeanOverlap = 0.03;

// Of the spheres that are left, and those of sources. If all have gone, the scene's last.
MaterialIndex softest_material(const RunView& run) {
  const Materials& materials = run.model.materials;
  std::optional<MaterialIndex> softest;
  const auto consider = [&](MaterialIndex own) {
    if (!softest || materials.pair(own, own).law.stiffness < materials.pair(*softest, *softest).law.stiffness)
      softest = own;
  };
  for_each_sphere(run, [&](const SphereReport& sphere) {
    if (sphere.radius > 0) consider(sphere.material);
  });
  for (const Source& source : run.model.sources) {
    for (const Ingredient& own : source.mix.ingredients) consider(own.material);
  }
  return softest.value_or(materials.of_walkers() - 1);
}

}  // namespace

OverlapReport overlap_report(const RunView& run) {
  const Totals totals = totals_of(run);
  return {mean_overlap(totals), totals.deepest_overlap,
          max(mean_overlap(totals), run.state.baseline.bed_overlap)};
}

std::optional<std::string> overlap_warning(const RunView& run) {
  if (!run.model.gaits.empty()) return std::nullopt;  // People are soft.
  const double overlap = overlap_report(run).highest_mean;
  if (overlap <= kLargestMeanOverlap) return std::nullopt;
  const MaterialIndex softest = softest_material(run);
  const Material& material = run.model.materials[softest];
  const PairLaw& pair = run.model.materials.pair(softest, softest);
  // Under the same load, the depth goes as the stiffness to the power of -1 / exponent.
  const double factor = std::pow(overlap / kAdvisedMeanOverlap, pair.law.exponent);
  const double young = 2 * pair.modulus * (1 - square(material.poisson.value_or(0.3)));
  const std::string advice = pair.features.hertz ? fmt::format("young = \"{:.2g} Pa\"", factor * young)
                             : pair.features.linear
                                 ? fmt::format("stiffness = \"{:.2g} N/m\"", factor * pair.law.stiffness)
                                 : fmt::format("a 'normal_force' {:.0f} times as stiff", factor);
  const std::string text = fmt::format(
      "the mean overlap reached {:.0f} % of the radius, but the contact laws hold only up to about {:.0f} %; "
      "{} would "
      "bring it to {:.0f} %",
      100 * overlap, 100 * kLargestMeanOverlap, advice, 100 * kAdvisedMeanOverlap);
  return material.name.empty() ? text : material.origin.message(text);
}

}  // namespace trundle
