#pragma once

#include <set>

#include "state/particles.hpp"

namespace trundle {

/// What the contacts between grains need throughout a run, from the grains at its start and from its sources.
struct PairSettings {
  laws::Features features;
  std::optional<MaterialIndex> only_material;
  std::size_t history_quads = 1;
  /// Of single-precision positions. Two candidates are never half of it apart, and it divides the cell's.
  Vec3 phase_period{};

  PairSettings() = default;
  PairSettings(const Model& model, const Particles& grains) {
    std::set<MaterialIndex> used;
    double least_period = 1e-30;
    const auto note = [&](MaterialIndex material, double radius) {
      used.insert(material);
      least_period = max(least_period, 16 * radius);
    };
    for (std::size_t i = 0; i < grains.size(); ++i) note(grains.material(i), grains.radius(i));
    for (const Source& source : model.sources) {
      for (const Ingredient& own : source.mix.ingredients) note(own.material, own.sizes.most());
    }
    for (const MaterialIndex a : used) {
      for (const MaterialIndex b : used) features |= model.materials.pair(a, b).features;
    }
    if (used.size() == 1) only_material = *used.begin();
    history_quads = features.approach_speed ? 3 : features.rolling || features.twisting ? 2 : 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double whole = model.world.cell.period[axis];
      phase_period[axis] = whole > 0 ? whole / max(1.0, std::floor(whole / least_period)) : least_period;
    }
  }
};

}  // namespace trundle
