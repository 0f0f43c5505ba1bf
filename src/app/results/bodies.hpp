// What the results hold of the shapes of bodies and clumps.
#pragma once

#include <filesystem>

#include "solvers/solver.hpp"

namespace trundle {

/// The spheres that can be seen: grains, balls, and those of each clump, which have the clump's id and spin.
class VisibleSpheres {
 public:
  explicit VisibleSpheres(const Solver& solver);

  [[nodiscard]] std::size_t size() const { return grains_ + others_.size(); }
  [[nodiscard]] SphereReport operator[](std::size_t i) const {
    return i < grains_ ? solver_.sphere(i) : others_[i - grains_];
  }

 private:
  const Solver& solver_;
  std::size_t grains_;
  std::vector<SphereReport> others_;
};

/// Writes the boxes and cylinders as triangles for ParaView, and widens `seen` to hold them. False, and no
/// file, if there are none.
bool write_body_frame(const Solver& solver, const std::filesystem::path& file, Bounds& seen);

/// clumps.csv, if any grains are clumps.
void write_final_clumps(const std::filesystem::path& folder, const Model& model, const Solver& solver);

}  // namespace trundle
