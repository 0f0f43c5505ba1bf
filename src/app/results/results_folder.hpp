#pragma once

#include <filesystem>
#include <span>

#include "app/results/bookmark.hpp"
#include "trundle/simulation.hpp"

namespace trundle {

/// The folder for one run's results. It keeps other runs out for as long as it lives.
class ResultsFolder {
 public:
  /// Makes it if need be. Throws InputError, and changes nothing, if it is in use, or holds files of which
  /// none is known to be Trundle's. `scene_file` is empty for a scene that a program has built.
  ResultsFolder(const std::filesystem::path& folder, const std::filesystem::path& scene_file, bool resumes);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  /// Makes room for a new run. Earlier results that would be missed go to a numbered folder beside this one,
  /// unless they are to be overwritten, and others are removed. Throws InputError, and changes nothing, if
  /// one of them is among `inputs`, or if the folder holds other files and the run does not resume.
  void clear(std::span<const std::filesystem::path> inputs, EarlierResults earlier) const;
  /// Takes away the results that came after the bookmark. Other people's files stay.
  void rewind(const Bookmark& bookmark) const;

 private:
  [[nodiscard]] std::optional<std::string> reason_to_keep() const;
  void sign() const;

  std::filesystem::path folder_;
  bool resumes_;
  std::string signature_;  // What the marker says of this run's scene file.
  int lock_ = -1;
};

}  // namespace trundle
