// Studies run one scene many times: a sweep over given values of its keys, and a fit in search of them.
#pragma once

#include "trundle/simulation.hpp"

namespace trundle {

/// A dotted key, and the values that a sweep gives it. `ball.cue.velocity.x` is one part of a vector.
struct TRUNDLE_API SweptKey {
  std::string key;
  std::vector<Value> values;

  /// `count` evenly spaced values. The ends are numbers in SI, or quantities.
  static SweptKey range(std::string key, const Value& low, const Value& high, std::size_t count);
  /// "KEY=LOW:HIGH:COUNT" or "KEY=A,B".
  static SweptKey parse(std::string_view text);
};

/// A dotted key, and the bounds within which a fit seeks its value.
struct TRUNDLE_API FittedKey {
  std::string key;
  Value low, high;

  /// "KEY=LOW:HIGH".
  static FittedKey parse(std::string_view text);
};

/// What is read at the end of a run: "NAME.COLUMN", the last value in the tables of results, or a function.
/// Functions are called from several threads at once. What they throw fails that run alone.
struct StudyMeasure {
  using Function = std::function<std::vector<double>(Simulation&)>;

  StudyMeasure(std::string column) : name(std::move(column)) {}
  StudyMeasure(const char* column) : name(column) {}
  StudyMeasure(std::string label, std::function<double(Simulation&)> one)
      : name(std::move(label)),
        function([one = std::move(one)](Simulation& simulation) { return std::vector{one(simulation)}; }) {}
  /// For a fit to a list of values.
  StudyMeasure(std::string label, Function many) : name(std::move(label)), function(std::move(many)) {}

  std::string name;
  Function function;
};

/// The value that a measure should have.
struct TRUNDLE_API FitTarget {
  StudyMeasure measure;
  Value value;            ///< A number in SI, a quantity, or a list of them.
  Value uncertainty = 0;  ///< The standard error of the measurement, or 0 if it is not known.

  /// "NAME.COLUMN=VALUE" or "NAME.COLUMN=VALUE+-UNCERTAINTY".
  static FitTarget parse(std::string_view text);
};

/// What a fit should match.
struct FitData {
  std::vector<std::filesystem::path> tracks = {};  ///< Tables of `t`, `name` and columns of the results.
  std::vector<FitTarget> targets = {};
};

struct StudyProgress {
  std::size_t done = 0;
  std::size_t total = 0;  ///< 0 in a fit, which cannot know.
};

struct StudyOptions {
  std::filesystem::path folder = {};  ///< If it is empty, nothing is written.
  unsigned threads = 0;               ///< 0 for every core; it changes no result.
  /// A study takes over the runs that the same study has left in its folder. With this it refuses a folder
  /// that holds another study, and trusts that its functions are as they were.
  bool resume = false;
  EarlierResults earlier = EarlierResults::kKeep;  ///< kOverwrite starts anew.
  std::size_t most_runs = 0;                       ///< Of a fit; 0 leaves it to the number of keys.
  /// Called on the caller's thread about ten times a second. Returning false ends the study early.
  std::function<bool(const StudyProgress&)> on_progress = {};
};

struct SweepRow {
  std::vector<Value> values;     ///< For each key. A quantity has become a number in SI.
  std::vector<double> measures;  ///< NaN if the run failed.
  std::string error;             ///< Empty if it did not.
  std::vector<std::string> warnings;
};

struct SweepResult {
  std::vector<SweepRow> rows;  ///< The last key changes fastest.
  std::size_t reused = 0;      ///< The rows that were in the folder already.
  bool is_complete = false;    ///< False if `on_progress` ended it early.
};

struct FittedValue {
  std::string key;
  double value = 0;     ///< In SI.
  double error = 0;     ///< The standard error. Infinite if the data do not settle the value.
  std::string text;     ///< For `Scene::assign`, to the last digit: "KEY=VALUE".
  std::string reading;  ///< For people: "2.134 ± 0.012 cm".
};

struct FitResult {
  std::vector<FittedValue> values;  ///< Empty if `on_progress` ended the fit early.
  double residual = 0;              ///< The root mean square of run minus data, in SI.
  double noise = 0;                 ///< The same between runs of nearly equal values, if they scatter.
  std::size_t runs = 0;
  std::vector<std::string> warnings;
};

/// Runs every combination of the keys' values. Throws InputError before anything runs, and RunError if the
/// folder cannot be written or every run fails.
TRUNDLE_API SweepResult sweep(const Scene& scene, const std::vector<SweptKey>& keys,
                              const std::vector<StudyMeasure>& measures, const StudyOptions& options = {});

/// Finds the values that match the data best, by least squares. Throws like `sweep`.
TRUNDLE_API FitResult fit(const Scene& scene, const std::vector<FittedKey>& keys, const FitData& data,
                          const StudyOptions& options = {});

}  // namespace trundle
