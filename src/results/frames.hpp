#pragma once

#include "formats/vtk_writer.hpp"
#include "solvers/solver.hpp"

namespace trundle {

/// frames.pvd and the files in frames/. The collection is whole after every frame.
class Frames {
 public:
  Frames(const Model& model, std::filesystem::path folder) : model_(model), folder_(std::move(folder)) {}

  void add(const Solver& solver);

 private:
  void write_spheres(const Solver& solver, const std::string& file);
  /// Writes the surfaces that change from frame to frame, or else the others. False if there are none.
  [[nodiscard]] bool write_surfaces(bool changing, double time, const std::string& file) const;

  const Model& model_;
  std::filesystem::path folder_;
  std::vector<PvdEntry> entries_;
  std::size_t count_ = 0;
  bool has_still_surfaces_ = false;
  Bounds seen_;  // All spheres so far: planes are drawn this large.
};

}  // namespace trundle
