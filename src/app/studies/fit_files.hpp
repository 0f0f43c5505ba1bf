#pragma once

#include "app/studies/key_range.hpp"
#include "app/studies/observations.hpp"
#include "app/studies/study_folder.hpp"
#include "app/studies/trials.hpp"

namespace trundle::studies {

/// All that a finished fit knows.
struct FitView {
  const Cases& cases;
  const std::vector<KeyRange>& ranges;
  const Observations& data;
  const Trials& trials;
  const Solution& solution;
};

/// fit.json and fit.html.
void write_fit(const StudyFolder& folder, const FitView& fit, const FitResult& result);

}  // namespace trundle::studies
