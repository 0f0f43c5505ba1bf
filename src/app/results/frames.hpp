#pragma once

#include <chrono>

#include "app/results/bookmark.hpp"
#include "solvers/run.hpp"

namespace trundle {

/// frames.pvd and the files in frames/. The collection is always whole, but may lack the newest frames.
class Frames {
 public:
  /// Goes on from the bookmark, which must outlive this.
  Frames(const Model& model, std::filesystem::path folder, Bookmark& bookmark);

  void add(const RunView& run);
  /// Brings the collection up to date.
  void flush();

 private:
  void write_spheres(const RunView& run, const std::string& file);
  /// Writes the surfaces that change from frame to frame, or else the others. False if there are none.
  [[nodiscard]] bool write_surfaces(bool changing, const RunView& run, const std::string& file) const;

  const Model& model_;
  std::filesystem::path folder_;
  Bookmark& bookmark_;
  std::vector<int> segments_;  // Round each surface.
  std::size_t listed_ = 0;     // Entries in the collection.
  std::chrono::steady_clock::time_point flushed_;
  std::optional<bool> has_still_surfaces_;  // Known from the first frame on.
};

}  // namespace trundle
