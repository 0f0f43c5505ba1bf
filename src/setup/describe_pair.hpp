// The pair table: how the materials of a scene behave against each other, for people to read.
#pragma once

#include "solvers/steps/statistics.hpp"

namespace trundle {

struct PairRow {
  std::string key, value;
  bool is_default = false;
};

/// The pairs of materials that can meet, each once.
std::vector<std::pair<MaterialIndex, MaterialIndex>> pairs_that_meet(const Statistics& statistics);

/// Its name, or some words for one that has none.
std::string material_title(const Materials& materials, MaterialIndex index);

std::vector<PairRow> pair_rows(const Materials& materials, MaterialIndex a, MaterialIndex b);

}  // namespace trundle
