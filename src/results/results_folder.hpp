#pragma once

#include <filesystem>
#include <span>

namespace trundle {

/// The version of the files in a results folder.
inline constexpr int kResultsFormat = 1;

/// Makes an empty folder for one run's results, and keeps other runs out of it for as long as this lives.
class ResultsFolder {
 public:
  /// Earlier results are removed. Throws InputError, and removes nothing, if the folder holds anything else,
  /// holds one of `inputs`, or is in use.
  ResultsFolder(const std::filesystem::path& folder, std::span<const std::filesystem::path> inputs);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

 private:
  int lock_ = -1;
};

}  // namespace trundle
