#include "app/studies/observations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/studies/amounts.hpp"
#include "io/formats/track_file.hpp"

namespace trundle::studies {
namespace {

constexpr const char* kTo = "to";

// In SI. The first value with a unit tells what kind of quantity a function gives.
double target_number(const Value& value, Axis& axis) {
  const std::string whose = located({kTo}, axis.label);
  const Amount amount = read_amount(value, whose);
  if (amount.unit.empty()) return amount.si.value;
  if (!axis.unit) axis.unit = amount.si;
  if (amount.si.dimension != axis.unit->dimension) {
    throw InputError(fmt::format("{}: {} is {}, but this must be {}", whose, quoted_text(text_of(value)),
                                 describe(amount.si.dimension), describe(axis.unit->dimension)));
  }
  if (amount.si.counts_cycles && axis.unit->angle_power == 1)
    throw InputError(whose + ": Hz could mean turns or radians; use rpm or rad/s");
  return amount.si.value;
}

}  // namespace

double mean_square(std::span<const double> numbers) {
  return std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0) /
         static_cast<double>(std::max<std::size_t>(numbers.size(), 1));
}

Observations::Observations(const FitData& data, const Catalogue& catalogue) {
  if (data.tracks.empty() && data.targets.empty()) refuse({kTo}, "a fit needs a track or a target");
  for (const std::filesystem::path& file : data.tracks) add_track(file, catalogue);
  std::ranges::stable_sort(readings_.samples, {}, &Readings::Sample::time);
  for (const FitTarget& target : data.targets) add_target(target, catalogue);
  find_sizes();
}

void Observations::add_track(const std::filesystem::path& file, const Catalogue& catalogue) {
  std::vector<TrackColumn> known;
  for (const NamedColumn& column : catalogue.columns()) {
    const std::optional<Quantity> unit = column.unit();
    known.push_back({column.column, unit ? std::optional(unit->dimension) : std::nullopt});
  }
  for (const TrackSeries& read : read_track_file(file, known)) {
    const NamedColumn column = catalogue.find(read.name, read.column, {file.string(), read.line});
    Series series{{column.name + "." + column.column, column.unit()}, values_.size(), read.points.size()};
    const auto alike = std::ranges::find_if(series_, [&](const Series& other) {
      return series.axis.unit && other.axis.unit && series.axis.unit_shown() == other.axis.unit_shown();
    });
    series.group = alike - series_.begin();
    for (const auto [time, value] : read.points) {
      readings_.samples.push_back({time, readings_.columns.size(), readings_.count++});
      series.times.push_back(time);
      values_.push_back(value);
    }
    readings_.columns.push_back(column);
    series_.push_back(std::move(series));
  }
}

void Observations::add_target(const FitTarget& target, const Catalogue& catalogue) {
  const auto* list = std::get_if<std::vector<Value>>(&target.value.content());
  const std::span<const Value> items = list != nullptr ? std::span(*list) : std::span(&target.value, 1);
  if (items.empty()) refuse({kTo}, target.measure.name + ": has no values");
  readings_.add_last(target.measure, items.size(), catalogue, kTo);
  Series series{{target.measure.name}, values_.size(), items.size()};
  if (!target.measure.function) series.axis.unit = readings_.columns.back().unit();
  for (const Value& item : items) values_.push_back(target_number(item, series.axis));
  series.uncertainty = target_number(target.uncertainty, series.axis);
  if (series.uncertainty < 0) refuse({kTo}, target.measure.name + ": an uncertainty cannot be negative");
  // Beside "28 deg", a bare 0.5 is hardly meant in radians; nor is the 28 of "28 +- 0.5 deg".
  const auto is_bare = [](const Value& value) { return amount_in(value)->unit.empty(); };
  if (series.uncertainty > 0 && values_.back() != 0 && is_bare(items.back()) != is_bare(target.uncertainty))
    refuse({kTo}, target.measure.name + ": give a unit to both the value and its uncertainty");
  series.group = series_.size();
  series_.push_back(std::move(series));
}

void Observations::find_sizes() {
  Numbers about_mean = values_;
  for (const Series& series : series_) {
    if (series.times.empty()) continue;
    const std::span<const double> own = series.in(values_);
    const double mean = std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(own.size());
    for (double& value : std::span(about_mean).subspan(series.first, series.count)) value -= mean;
  }
  const Numbers spreads = by_group(about_mean), sizes = by_group(values_);
  for (std::size_t k = 0; k < series_.size(); ++k)
    series_[k].size = sizes[k] == 0 ? 1 : std::sqrt(spreads[k] > 1e-20 * sizes[k] ? spreads[k] : sizes[k]);
}

Numbers Observations::by_group(const Numbers& numbers) const {
  Numbers sums(series_.size()), counts(series_.size()), means;
  for (const Series& series : series_) {
    sums[series.group] += mean_square(series.in(numbers)) * static_cast<double>(series.count);
    counts[series.group] += static_cast<double>(series.count);
  }
  for (const Series& series : series_) means.push_back(sums[series.group] / counts[series.group]);
  return means;
}

Numbers Observations::first_weights() const {
  Numbers weights;
  for (const Series& series : series_)
    weights.insert(weights.end(), series.count,
                   1 / (series.uncertainty > 0 ? series.uncertainty : 0.01 * series.size));
  return weights;
}

Numbers Observations::weights_for(const Numbers& misfit, const Numbers& scatter) const {
  const Numbers left = by_group(misfit),
                noise = scatter.empty() ? Numbers(series_.size()) : by_group(scatter);
  Numbers weights = first_weights();
  for (std::size_t k = 0; k < series_.size(); ++k) {
    const Series& series = series_[k];
    // A target's own misfit says nothing of its error, since the keys can often make it vanish.
    const double variance =
        series.uncertainty * series.uncertainty + noise[k] + (series.times.empty() ? 0 : left[k]);
    if (variance == 0 && series.times.empty()) continue;
    std::fill_n(&weights[series.first], series.count, 1 / std::max(std::sqrt(variance), 1e-6 * series.size));
  }
  return weights;
}

std::optional<double> Observations::persistence(const Numbers& weighted_misfit) const {
  constexpr std::size_t kFewestPairs = 20;
  double products = 0, squares = 0;
  std::size_t pairs = 0;
  for (const Series& series : series_) {
    for (std::size_t k = series.first + 1; k < series.first + series.times.size(); ++k, ++pairs) {
      products += weighted_misfit[k] * weighted_misfit[k - 1];
      squares += weighted_misfit[k] * weighted_misfit[k];
    }
  }
  if (pairs < kFewestPairs) return std::nullopt;
  return squares > 0 ? products / squares : 0;
}

}  // namespace trundle::studies
