#pragma once

#include "collision/sphere_grid.hpp"
#include "solvers/rigid/island.hpp"

namespace trundle::rigid {

/// Sorts the movers into islands, which cannot meet one another within the next two steps.
class Partition {
 public:
  /// Also lists each waking mover's neighbours and faces. The surfaces must stand where they do at the step's
  /// start.
  void build(const Stage& stage, const Workers& workers);

  /// The islands in which anything is awake.
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  /// Its movers, ascending.
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t island) const {
    return std::span(members_).subspan(starts_[island], starts_[island + 1] - starts_[island]);
  }

 private:
  /// Returns true if a mover has become quicker by joining an island.
  bool join_near(const Stage& stage, const Workers& workers);
  void consider(const Stage& stage, std::uint32_t i, std::uint32_t j);
  void list_faces(const Stage& stage, std::uint32_t i) const;
  std::uint32_t root_of(std::uint32_t i);
  void join(std::uint32_t i, std::uint32_t j);

  std::vector<double> reaches_;  // How far each may go; 0 while it sleeps undisturbed.
  std::vector<Quad<double>> spheres_;
  std::vector<std::uint32_t> parents_, members_;
  std::vector<std::size_t> starts_{0};
  SphereGrid grid_;
};

}  // namespace trundle::rigid
