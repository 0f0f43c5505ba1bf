#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/results/results_folder.hpp"
#include "app/studies/cases.hpp"
#include "io/formats/output_file.hpp"

namespace trundle::studies {

/// The folder of a study. study.json says what was asked, and runs.jsonl gains a line for each run that ends,
/// so that the same study can go on after a kill.
class StudyFolder {
 public:
  /// `question` holds all that decides the outcomes. With `has_function` it cannot, so only an order to
  /// resume takes runs over. The files of `inputs` are never replaced.
  StudyFolder(const StudyOptions& options, const std::filesystem::path& scene_file,
              std::span<const std::filesystem::path> inputs, Fingerprint question, bool has_function);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// What an earlier sitting found for the case.
  [[nodiscard]] std::optional<Outcome> recall(const Case& values) const;
  void note(const Case& values, const Outcome& outcome);
  /// After the results have been written.
  void mark_as_done() const { write_status("done"); }

  void write_json(const char* name, const nlohmann::json& data) const;
  void write_page(const char* name, const nlohmann::json& data) const;

 private:
  /// Nothing if the folder holds no study, and an empty text if it holds this one.
  [[nodiscard]] std::optional<std::string> difference_from_earlier() const;
  void read_runs();
  void write_status(const char* status) const;

  std::filesystem::path path_;
  ResultsFolder claim_;
  Fingerprint question_;
  std::map<std::string, Outcome> earlier_;
  std::optional<OutputFile> runs_;
  double seconds_ = 0;
};

}  // namespace trundle::studies
