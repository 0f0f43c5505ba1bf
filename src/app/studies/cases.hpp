// Making and running the cases of a study.
#pragma once

#include <atomic>

#include "app/studies/columns.hpp"
#include "app/studies/varied_key.hpp"
#include "io/document/fingerprint.hpp"
#include "setup/shared_inputs.hpp"
#include "trundle/studies.hpp"

namespace trundle::studies {

/// A value for each varied key.
using Case = std::vector<Value>;

/// What to read from each run.
struct Readings {
  struct Sample {
    double time;
    std::size_t column;
    std::size_t place;  ///< Among the numbers of an Outcome.
  };
  struct Last {
    StudyMeasure measure;
    std::size_t column;  ///< Unless the measure is a function.
    std::size_t place, count;
  };

  void add_last(const StudyMeasure& measure, std::size_t numbers, const Catalogue& catalogue,
                const char* source);
  [[nodiscard]] bool has_function() const;

  std::vector<NamedColumn> columns;
  std::vector<Sample> samples;  ///< By ascending time.
  std::vector<Last> lasts;
  std::size_t count = 0;
};

struct Outcome {
  std::vector<double> numbers;  ///< Empty if it failed. What is not finite is NaN.
  std::string error;
  std::vector<std::string> warnings;
  double seconds = 0;
  bool is_repeatable = true;  ///< Not so if memory ran out, or a program's function failed.
};

/// A scene whose keys are varied. Its cases share the shapes and files that the keys leave alone.
class Cases {
 public:
  /// `example` has a value for each key.
  Cases(const Scene& scene, const std::vector<std::string>& keys, const Case& example);

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] const std::vector<VariedKey>& keys() const { return keys_; }
  [[nodiscard]] Document document_of(const Case& values) const;

  /// Sets a case up without running it. Returns why the scene refuses it, or nothing; then the three calls
  /// below tell of that case.
  std::optional<std::string> check(const Case& values);
  [[nodiscard]] const Catalogue& catalogue() const { return catalogue_; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] bool has_grains() const { return !model_->grain_sets.empty(); }

  /// Nothing if it was stopped. Several threads may call it at once.
  std::optional<Outcome> run(const Case& values, const Readings& readings, unsigned threads,
                             const std::atomic<bool>& stops) const;

 private:
  Simulation simulation_of(const Case& values, unsigned threads, bool is_handed_out) const;

  Document document_;
  std::vector<VariedKey> keys_;
  mutable SharedInputs shared_;
  Catalogue catalogue_;
  std::optional<Model> model_;
};

}  // namespace trundle::studies
