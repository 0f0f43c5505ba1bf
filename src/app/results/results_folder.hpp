#pragma once

#include <filesystem>
#include <span>

#include "app/results/bookmark.hpp"

namespace trundle {

/// The folder for one run's results. It keeps other runs out for as long as it lives.
class ResultsFolder {
 public:
  /// Earlier results are removed. Throws InputError, and removes nothing, if the folder holds anything else,
  /// holds one of `inputs`, or is in use.
  ResultsFolder(const std::filesystem::path& folder, std::span<const std::filesystem::path> inputs);
  /// For a run that goes on. Throws InputError if the folder is in use.
  explicit ResultsFolder(const std::filesystem::path& folder);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  /// Takes away the results that came after the bookmark. Other people's files stay.
  void rewind(const Bookmark& bookmark) const;

 private:
  std::filesystem::path folder_;
  int lock_ = -1;
};

}  // namespace trundle
