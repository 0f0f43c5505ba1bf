#pragma once

#include "results/bookmark.hpp"
#include "solvers/solver.hpp"

namespace trundle {

/// frames.pvd and the files in frames/. The collection is whole after every frame.
class Frames {
 public:
  /// Goes on from the bookmark, which must outlive this.
  Frames(const Model& model, std::filesystem::path folder, Bookmark& bookmark);

  void add(const Solver& solver);

 private:
  void write_spheres(const Solver& solver, const std::string& file);
  /// Writes the surfaces that change from frame to frame, or else the others. False if there are none.
  [[nodiscard]] bool write_surfaces(bool changing, double time, const std::string& file) const;

  const Model& model_;
  std::filesystem::path folder_;
  Bookmark& bookmark_;
  std::optional<bool> has_still_surfaces_;  // Known from the first frame on.
};

}  // namespace trundle
