#pragma once

#include "app/page/data.hpp"
#include "solvers/run.hpp"

namespace trundle::report {

inline constexpr int kSceneFormat = 1;

/// Any further balls are drawn as grains are.
inline constexpr std::size_t kMostBodies = 2000;

/// The indices of the balls and bodies that the page knows by name.
std::vector<std::size_t> shown_bodies(const RunView& run);

/// All that is needed to draw a run, other than its motion. viewer/src/data/types.ts has its layout.
page::Json scene_json(const Model& model, const RunView& run);

}  // namespace trundle::report
