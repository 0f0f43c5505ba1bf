#pragma once

#include "systems/reports.hpp"

namespace trundle {

inline std::vector<SphereReport> spheres_by_id(const RunView& run) {
  std::vector<SphereReport> spheres;
  for_each_sphere(run, [&](const SphereReport& sphere) { spheres.push_back(sphere); });
  std::ranges::sort(spheres, {}, &SphereReport::id);
  return spheres;
}

}  // namespace trundle
