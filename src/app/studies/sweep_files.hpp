#pragma once

#include "app/studies/axis.hpp"
#include "app/studies/study_folder.hpp"

namespace trundle::studies {

struct SweepHeader {
  std::vector<Axis> keys, measures;
};

/// sweep.csv and sweep.html.
void write_sweep(const StudyFolder& folder, const SweepHeader& header, std::span<const SweepRow> rows);

}  // namespace trundle::studies
