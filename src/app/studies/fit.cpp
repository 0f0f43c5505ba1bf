#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/studies/fit_warnings.hpp"
#include "app/studies/limits.hpp"
#include "app/studies/search.hpp"
#include "app/studies/study.hpp"

namespace trundle {
namespace studies {
namespace {

struct Stopped {};

Case case_at(const std::vector<KeyRange>& ranges, const Numbers& point) {
  Case values;
  for (std::size_t key = 0; key < ranges.size(); ++key) values.push_back(ranges[key].value_at(point[key]));
  return values;
}

// The bounds must be values that their keys can have. What the scene refuses for other reasons, such as an
// overlap, is only a place to stay away from.
void check_ranges(Cases& cases, const std::vector<KeyRange>& ranges, const SearchOrder& order) {
  constexpr double kUneven = 0.4142135;  // Shows up a key that takes only whole numbers.
  std::optional<std::string> first_refusal;
  bool is_any_sound = false;
  const auto check = [&](const Numbers& point) {
    const std::optional<std::string> refusal = cases.check(case_at(ranges, point));
    if (refusal && refusal->starts_with(located({kVary}, ""))) throw InputError(*refusal);
    is_any_sound = is_any_sound || !refusal;
    if (!first_refusal) first_refusal = refusal;
  };
  for (const double place : {0.0, 1.0, kUneven}) check(Numbers(order.keys, place));
  if (!is_any_sound && order.guess) check(*order.guess);
  for (std::size_t k = 1; !is_any_sound && k <= 4 * order.keys; ++k) check(spread_point(k, order.keys));
  if (!is_any_sound) throw InputError(*first_refusal);
}

std::optional<Numbers> guess_in(const Cases& cases, const std::vector<KeyRange>& ranges) {
  Numbers point;
  bool is_any_given = false;
  for (std::size_t key = 0; key < ranges.size(); ++key) {
    const std::optional<Value>& given = cases.keys()[key].given();
    const std::optional<double> place = given ? ranges[key].place_of(*given) : std::nullopt;
    point.push_back(place.value_or(0.5));
    is_any_given = is_any_given || place;
  }
  return is_any_given ? std::optional(point) : std::nullopt;
}

// Runs the cases of a fit, and keeps what they have to say besides their numbers.
class FitRuns {
 public:
  FitRuns(Study& study, const std::vector<KeyRange>& ranges, const Observations& data)
      : study_(study), ranges_(ranges), data_(data) {}

  Matrix misfits_at(const Matrix& points) {
    std::vector<Case> batch;
    for (const Numbers& point : points) batch.push_back(case_at(ranges_, point));
    Outcomes outcomes = study_.run(batch);
    if (study_.is_stopped()) throw Stopped{};
    Matrix misfits;
    for (std::size_t k = 0; k < points.size(); ++k) {
      Outcome& outcome = *outcomes[k];
      if (outcome.error.empty()) outcome.error = missing_in(outcome.numbers);
      misfits.push_back(outcome.error.empty() ? added(outcome.numbers, -1, data_.values()) : Numbers());
      if (!outcome.error.empty()) errors_.push_back(outcome.error);
      warnings_[points[k]] = outcome.warnings;
    }
    return misfits;
  }

  [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }
  [[nodiscard]] const std::vector<std::string>& warnings_at(const Numbers& point) const {
    return warnings_.at(point);
  }

 private:
  [[nodiscard]] std::string missing_in(const Numbers& numbers) const {
    for (const Series& series : data_.series()) {
      if (std::isnan(mean_square(series.in(numbers)))) return series.axis.label + " is not a number";
    }
    return "";
  }

  Study& study_;
  const std::vector<KeyRange>& ranges_;
  const Observations& data_;
  std::vector<std::string> errors_;
  std::map<Numbers, std::vector<std::string>> warnings_;
};

FitResult result_of(const FitView& fit, const FitRuns& runs) {
  const Trial& best = *fit.solution.best;
  const StandardErrors errors = standard_errors(fit.solution, fit.trials, fit.data);
  FitResult result{.residual = std::sqrt(mean_square(best.misfit)),
                   .runs = fit.trials.all().size(),
                   .warnings = fit_warnings(fit, errors)};
  const Document fitted = fit.cases.document_of(case_at(fit.ranges, best.point));
  for (std::size_t key = 0; key < fit.ranges.size(); ++key) {
    const KeyRange& range = fit.ranges[key];
    const double place = best.point[key], error = range.si_width(place, errors.errors[key]);
    result.values.push_back({range.key(), range.si_at(place), error,
                             fit.cases.keys()[key].assignment(fitted.root), range.reading(place, error)});
  }
  if (fit.solution.is_noisy) {
    const auto count = static_cast<double>(fit.solution.deviations.size());
    for (const Numbers& deviation : fit.solution.deviations)
      result.noise = std::hypot(result.noise, std::sqrt(mean_square(deviation) / count));
  }
  if (!runs.errors().empty()) {
    result.warnings.push_back(fmt::format("{} of {} runs failed; the first with: {}", runs.errors().size(),
                                          result.runs, runs.errors().front()));
  }
  std::ranges::copy(runs.warnings_at(best.point), std::back_inserter(result.warnings));
  return result;
}

FitResult run_fit(const Scene& scene, const std::vector<FittedKey>& keys, const FitData& wanted,
                  const StudyOptions& options) {
  if (keys.empty() || keys.size() > kMostFittedKeys)
    refuse({kVary}, fmt::format("a fit needs from 1 to {} keys", kMostFittedKeys));
  if (options.most_runs > 0 && options.most_runs < kFewestRunsPerKey * keys.size())
    refuse({"runs"}, fmt::format("a fit needs at least {} for each key", kFewestRunsPerKey));
  const std::vector<KeyRange> ranges(keys.begin(), keys.end());
  std::vector<std::string> names(keys.size());
  std::ranges::transform(keys, names.begin(), &FittedKey::key);
  Cases cases(scene, names, case_at(ranges, Numbers(keys.size())));
  SearchOrder order{keys.size(), guess_in(cases, ranges), options.most_runs};
  check_ranges(cases, ranges, order);
  order.has_grains = cases.has_grains();
  const Observations data(wanted, cases.catalogue());

  // The limit on runs is left out, so that a fit can go on with a higher one.
  Fingerprint question;
  for (const auto& [key, low, high] : keys)
    question["the list of fitted keys"] += fmt::format("{}={}:{} ", key, text_of(low), text_of(high));
  for (const auto& [measure, value, uncertainty] : wanted.targets)
    question["the target of " + measure.name] += fmt::format("{}+-{} ", text_of(value), text_of(uncertainty));
  for (const std::filesystem::path& track : wanted.tracks)
    question["the list of tracks"] += track.filename().string() + " ";
  Study study(cases, data.readings(), options, std::move(question), wanted.tracks, 0);
  FitRuns runs(study, ranges, data);
  Trials trials([&](const Matrix& points) { return runs.misfits_at(points); }, data.first_weights());
  Solution solution;
  try {
    solution = search(trials, data, order);
  } catch (const Stopped&) {
    return {.runs = trials.all().size()};
  }
  if (solution.best == nullptr) {
    throw RunError(fmt::format("{} of {} runs failed, which leaves too few to fit{}", runs.errors().size(),
                               trials.all().size(),
                               runs.errors().empty() ? "" : "; the first with: " + runs.errors().front()));
  }
  const FitView view{cases, ranges, data, trials, solution};
  FitResult result = result_of(view, runs);
  if (const StudyFolder* folder = study.folder()) {
    write_fit(*folder, view, result);
    folder->mark_as_done();
  }
  return result;
}

}  // namespace
}  // namespace studies

FitResult fit(const Scene& scene, const std::vector<FittedKey>& keys, const FitData& data,
              const StudyOptions& options) {
  return studies::run_fit(scene, keys, data, options);
}

}  // namespace trundle
