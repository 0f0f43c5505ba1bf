#include "app/studies/fit_files.hpp"

#include <cmath>

namespace trundle::studies {
namespace {

constexpr int kFitFormat = 1;
constexpr std::size_t kMostCharts = 60, kMostChartPoints = 4000;

// Against time, or against the places in a list.
page::Json curve_chart(const FitView& fit, const Series& series) {
  const Axis along = series.times.empty() ? Axis{"item"} : Axis{"t", parse_unit("s")};
  page::Json chart{{"x", along.json()}, {"y", series.axis.json()}};
  for (std::size_t k = 0; k < series.count; k += series.count / kMostChartPoints + 1) {
    const double x = series.times.empty() ? static_cast<double>(k + 1) : series.times[k];
    const double measured = fit.data.values()[series.first + k];
    const double fitted = measured + fit.solution.best->misfit[series.first + k];
    chart["points"].push_back({x, series.axis.shown(measured), series.axis.shown(fitted)});
  }
  return chart;
}

// What every run gave for a target, against one key.
page::Json target_chart(const FitView& fit, const Series& series, std::size_t key) {
  const KeyRange& range = fit.ranges[key];
  const Axis along = range.axis(fit.cases.keys()[key].given());
  const double target = fit.data.values()[series.first];
  const auto point_of = [&](const Trial& trial) {
    return page::Json{along.shown(range.si_at(trial.point[key])),
                      series.axis.shown(target + trial.misfit[series.first])};
  };
  page::Json chart{{"x", along.json(range.is_logarithmic())},
                   {"y", series.axis.json()},
                   {"target", series.axis.shown(target)},
                   {"fitted", point_of(*fit.solution.best)}};
  for (const Trial& trial : fit.trials.all()) {
    if (!trial.has_failed()) chart["runs"].push_back(point_of(trial));
  }
  return chart;
}

page::Json fit_page(const FitView& fit, const FitResult& result) {
  page::Json data{{"kind", "fit"},
                  {"runs", result.runs},
                  {"residual", result.residual},
                  {"warnings", result.warnings},
                  {"curves", page::Json::array()},
                  {"targets", page::Json::array()}};
  for (std::size_t key = 0; key < fit.ranges.size(); ++key) {
    data["values"].push_back({{"key", result.values[key].key},
                              {"reading", result.values[key].reading},
                              {"low", text_of(fit.ranges[key].value_at(0))},
                              {"high", text_of(fit.ranges[key].value_at(1))}});
  }
  const std::vector<Series>& all = fit.data.series();
  data["omitted"] = all.size() - std::min(all.size(), kMostCharts);
  for (const Series& series : std::span(all).first(std::min(all.size(), kMostCharts))) {
    if (!series.times.empty() || series.count > 1) {
      data["curves"].push_back(curve_chart(fit, series));
      continue;
    }
    for (std::size_t key = 0; key < fit.ranges.size(); ++key)
      data["targets"].push_back(target_chart(fit, series, key));
  }
  return data;
}

}  // namespace

void write_fit(const StudyFolder& folder, const FitView& fit, const FitResult& result) {
  page::Json summary{{"format", kFitFormat},
                     {"residual", result.residual},
                     {"noise", result.noise},
                     {"runs", result.runs},
                     {"warnings", result.warnings}};
  for (const FittedValue& fitted : result.values) {
    summary["values"][fitted.key] = fitted.value;
    summary["errors"][fitted.key] = fitted.error;
  }
  std::map<std::string, Numbers> misfits;
  for (const Series& series : fit.data.series()) {
    std::ranges::copy(series.in(fit.solution.best->misfit), std::back_inserter(misfits[series.axis.label]));
  }
  for (const auto& [label, misfit] : misfits) summary["residuals"][label] = std::sqrt(mean_square(misfit));
  folder.write_json("fit.json", summary);
  folder.write_page("fit.html", fit_page(fit, result));
}

}  // namespace trundle::studies
