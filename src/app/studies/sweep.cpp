#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/studies/amounts.hpp"
#include "app/studies/limits.hpp"
#include "app/studies/study.hpp"
#include "app/studies/sweep_files.hpp"

namespace trundle {
namespace studies {
namespace {

std::vector<Case> combinations_of(const std::vector<SweptKey>& keys) {
  if (keys.empty()) refuse({kVary}, "a sweep needs a key to vary");
  std::size_t count = 1;
  for (const auto& [key, values] : keys) {
    if (values.empty()) refuse({kVary}, key + ": has no values");
    if (values.size() > kMostSweptRuns / count)
      refuse({kVary}, fmt::format("a sweep may have at most {} runs", kMostSweptRuns));
    count *= values.size();
  }
  std::vector<Case> all(count);
  std::size_t stride = count;
  for (const SweptKey& key : keys) {
    stride /= key.values.size();
    for (std::size_t k = 0; k < count; ++k) all[k].push_back(key.values[k / stride % key.values.size()]);
  }
  return all;
}

// A value that the scene refuses is a failed run. If it takes none, the fault is the key's or the scene's
// own.
void find_sound_case(Cases& cases, const std::vector<Case>& all) {
  constexpr std::size_t kMostTried = 1000;
  const std::optional<std::string> first = cases.check(all.front());
  if (!first) return;
  bool is_always_the_same = true;
  for (const std::size_t k : {all.size() - 1, all.size() / 2}) {
    const std::optional<std::string> refusal = cases.check(all[k]);
    if (!refusal) return;
    is_always_the_same = is_always_the_same && refusal == first;
  }
  const bool is_hopeless = is_always_the_same && first->find("unknown key") != std::string::npos;
  for (std::size_t k = 1; !is_hopeless && k < all.size(); k += all.size() / kMostTried + 1) {
    if (!cases.check(all[k])) return;
  }
  throw InputError(*first);
}

// The values may be the names of files, whose contents are then part of the question.
void add_named_files(const Value& value, const std::filesystem::path& folder,
                     std::vector<std::filesystem::path>& files) {
  std::error_code no_file;
  if (const auto* items = std::get_if<std::vector<Value>>(&value.content())) {
    for (const Value& item : *items) add_named_files(item, folder, files);
  } else if (const auto* text = std::get_if<std::string>(&value.content());
             text != nullptr && std::filesystem::is_regular_file(folder / *text, no_file)) {
    files.push_back(folder / *text);
  }
}

std::vector<SweepRow> rows_of(const std::vector<Case>& all, const Outcomes& outcomes, std::size_t measures) {
  std::vector<SweepRow> rows(all.size());
  for (std::size_t k = 0; k < all.size(); ++k) {
    const Outcome outcome = outcomes[k].value_or(Outcome{.error = "not run yet"});
    rows[k] = {all[k], outcome.numbers, outcome.error, outcome.warnings};
    rows[k].measures.resize(measures, NAN);
    for (Value& value : rows[k].values) {
      if (const std::optional<Amount> amount = amount_in(value)) value = amount->si.value;
    }
  }
  return rows;
}

SweepHeader header_of(const Cases& cases, const std::vector<SweptKey>& keys, const Readings& readings) {
  SweepHeader header;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    Axis& axis = header.keys.emplace_back(Axis{keys[k].key});
    for (const Value& value :
         {cases.keys()[k].given().value_or(0), keys[k].values[0], keys[k].values.back()}) {
      if (const auto amount = amount_in(value); amount && !amount->unit.empty()) axis.unit = amount->si;
    }
  }
  std::set<std::string> names{"error", "warnings"};
  for (const SweptKey& key : keys) names.insert(key.key);
  for (const auto& [measure, column, place, count] : readings.lasts) {
    if (!names.insert(measure.name).second)
      refuse({"measure"}, quoted_text(measure.name) + " would be the name of two columns");
    header.measures.push_back(
        {measure.name, measure.function ? std::nullopt : readings.columns[column].unit()});
  }
  return header;
}

SweepResult run_sweep(const Scene& scene, const std::vector<SweptKey>& keys,
                      const std::vector<StudyMeasure>& measures, const StudyOptions& options) {
  const std::vector<Case> all = combinations_of(keys);
  if (measures.empty()) refuse({"measure"}, "a sweep needs something to measure");
  std::vector<std::string> names(keys.size());
  std::ranges::transform(keys, names.begin(), &SweptKey::key);
  Cases cases(scene, names, all.front());
  find_sound_case(cases, all);
  Readings readings;
  for (const StudyMeasure& measure : measures) readings.add_last(measure, 1, cases.catalogue(), "measure");
  const SweepHeader header = header_of(cases, keys, readings);

  Fingerprint question;
  std::vector<std::filesystem::path> files;
  for (const auto& [key, values] : keys) {
    question["the list of swept keys"] += key + " ";
    question["the list of values of " + key] = text_of(Value(values));
    add_named_files(Value(values), cases.document().file.parent_path(), files);
  }
  Study study(cases, std::move(readings), options, std::move(question), std::move(files), all.size());
  const StudyFolder* folder = study.folder();
  const Outcomes outcomes = study.run(all, [&](const Outcomes& so_far) {
    if (folder != nullptr) write_sweep(*folder, header, rows_of(all, so_far, measures.size()));
  });
  SweepResult result{rows_of(all, outcomes, measures.size()), study.reused(),
                     std::ranges::all_of(outcomes, [](const auto& outcome) { return outcome.has_value(); })};
  if (folder != nullptr) write_sweep(*folder, header, result.rows);
  if (folder != nullptr && result.is_complete) folder->mark_as_done();
  if (result.is_complete && std::ranges::count(result.rows, "", &SweepRow::error) == 0)
    throw RunError("every run failed; the first with: " + result.rows.front().error);
  return result;
}

}  // namespace
}  // namespace studies

SweepResult sweep(const Scene& scene, const std::vector<SweptKey>& keys,
                  const std::vector<StudyMeasure>& measures, const StudyOptions& options) {
  return studies::run_sweep(scene, keys, measures, options);
}

}  // namespace trundle
