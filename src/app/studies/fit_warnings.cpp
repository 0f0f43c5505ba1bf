#include "app/studies/fit_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace trundle::studies {
namespace {

void warn_of_keys(const FitView& fit, const StandardErrors& errors, std::vector<std::string>& warnings) {
  const std::vector<std::size_t>& entangled = errors.entangled;
  if (!entangled.empty()) {
    std::string keys = fit.ranges[entangled[0]].key();
    for (const std::size_t& key : std::span(entangled).subspan(1))
      keys += (&key == &entangled.back() ? " and " : ", ") + fit.ranges[key].key();
    warnings.push_back(fmt::format(
        "the data cannot tell {} apart: a change in one can be made up for by {}. Fix one of them, or "
        "measure something else too",
        keys, entangled.size() == 2 ? "the other" : "the others"));
  }
  for (std::size_t key = 0; key < fit.ranges.size(); ++key) {
    const KeyRange& range = fit.ranges[key];
    const double place = fit.solution.best->point[key];
    if (errors.errors[key] > 0.3 && std::ranges::count(entangled, key) == 0) {
      warnings.push_back(
          fmt::format("the data cannot settle {}: they hardly depend on it near this value", range.key()));
    }
    if (std::min(place, 1 - place) < 1e-4 && fit.trials.length(fit.solution.slopes[key]) > 0) {
      warnings.push_back(fmt::format("{} ends on its {} bound, {}; the best value may lie beyond it",
                                     range.key(), place < 0.5 ? "lower" : "upper",
                                     text_of(range.value_at(std::round(place)))));
    }
  }
}

void warn_of_misfit(const FitView& fit, std::vector<std::string>& warnings) {
  const Numbers& misfit = fit.solution.best->misfit;
  bool is_track_off = false;
  for (const Series& series : fit.data.series()) {
    double variance = series.uncertainty * series.uncertainty;
    for (const Numbers& deviation : fit.solution.deviations)
      variance += mean_square(series.in(deviation)) / static_cast<double>(fit.solution.deviations.size());
    const double off = std::sqrt(mean_square(series.in(misfit)));
    if (off <= 3 * std::sqrt(variance) || off <= (series.times.empty() ? 0.01 : 0.001) * series.size)
      continue;
    is_track_off = is_track_off || !series.times.empty();
    if (!series.times.empty()) continue;
    const std::string unit = series.axis.unit_shown();
    warnings.push_back(fmt::format("{} misses its target by {:.3g}{}{}", series.axis.label,
                                   series.axis.shown(off), unit.empty() ? "" : " ", unit));
  }
  if (is_track_off && fit.data.persistence(fit.trials.weighted(misfit)).value_or(0) > 0.7) {
    warnings.emplace_back(
        "the run stays on one side of the track for long stretches, so the scene differs from the experiment "
        "in more than these keys, and the standard errors are too small");
  }
}

}  // namespace

std::vector<std::string> fit_warnings(const FitView& fit, const StandardErrors& errors) {
  std::vector<std::string> warnings;
  if (fit.solution.is_cut_short)
    warnings.emplace_back("the search was ended by its limit on runs; allow more, or narrow the bounds");
  warn_of_keys(fit, errors, warnings);
  warn_of_misfit(fit, warnings);
  const World& world = fit.cases.model().world;
  const auto& samples = fit.data.readings().samples;
  if (!samples.empty() && world.duration && samples.back().time > 1.01 * *world.duration) {
    warnings.push_back(
        fmt::format("the track ends at {}, so the runs went on past the scene's duration of {}",
                    si_text(samples.back().time, dim::kTime), si_text(*world.duration, dim::kTime)));
  }
  return warnings;
}

}  // namespace trundle::studies
