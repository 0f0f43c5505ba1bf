// What the results hold of the shapes of bodies and clumps.
#pragma once

#include <filesystem>

#include "solvers/run.hpp"

namespace trundle {

/// The spheres that can be seen: grains, balls, and those of each clump, which have the clump's id and spin.
class VisibleSpheres {
 public:
  explicit VisibleSpheres(const RunView& run);

  [[nodiscard]] std::size_t size() const { return elsewhere_ + held_.size(); }
  [[nodiscard]] SphereReport operator[](std::size_t i) const {
    return i < elsewhere_ ? particles_.report(i) : held_[i - elsewhere_];
  }

 private:
  const ParticleBackend& particles_;
  std::size_t elsewhere_;  // The particles, if they are too many to hold twice.
  std::vector<SphereReport> held_;
};

/// Writes the bodies, but not clumps, as triangles for ParaView, and widens `seen` to hold them. False, and
/// no file, if there are none.
bool write_body_frame(const RunView& run, const std::filesystem::path& file, Bounds& seen);

/// clumps.csv, if any grains are clumps.
void write_final_clumps(const std::filesystem::path& folder, const RunView& run);

}  // namespace trundle
