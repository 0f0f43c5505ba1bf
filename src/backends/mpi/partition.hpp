#pragma once

#include "backends/mpi/team.hpp"
#include "collision/bounds.hpp"
#include "collision/periodic_cell.hpp"

namespace trundle::mpi {

/// All of space, as one box for each rank. It is cut across its longest side, and so is each part, until
/// there are enough.
class Partition {
 public:
  /// The place of each of a rank's grains, in the periodic cell, and its weight. 0 leaves it out.
  using Weigher = std::function<std::pair<Vec3, std::uint32_t>(std::size_t)>;

  /// Gives each rank the same weight. Every rank calls this, for its `count` grains.
  Partition(Team& team, std::size_t count, const Weigher& weigh);

  /// Of a point in the periodic cell.
  [[nodiscard]] int owner(const Vec3& point) const {
    int first = 0;
    for (int count = ranks(); count > 1;) {
      const Cut& cut = cuts_[first + count / 2 - 1];
      const bool is_below = point[cut.axis] < cut.at;
      first += is_below ? 0 : count / 2;
      count = is_below ? count / 2 : count - count / 2;
    }
    return first;
  }
  [[nodiscard]] int ranks() const { return static_cast<int>(cuts_.size()) + 1; }
  [[nodiscard]] Bounds box(int rank, const PeriodicCell& cell) const;

  void serialise(Archive& archive);

 private:
  struct Cut {
    std::size_t axis;
    double at;
  };

  void cut(int first, int count, std::span<Vec3> sample);

  std::vector<Cut> cuts_;  // Each is that between the ranks up to its index and some after it.
};

/// Finds the other ranks whose boxes, or their periodic images, are near a point in this rank's box.
class Border {
 public:
  Border(const Partition& partition, const PeriodicCell& cell, int rank, double widest_reach);

  [[nodiscard]] bool is_far_from(const Vec3& point) const { return inner_.holds(point); }

  template <class Visit>
  void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    for (const auto& [rank, box] : neighbours_) {
      if (are_within(cell_, {point, point}, box, reach)) visit(rank);
    }
  }

  /// True if two boxes that lie in the cell, or their images, come within `reach` of each other.
  static bool are_within(const PeriodicCell& cell, const Bounds& a, const Bounds& b, double reach);

 private:
  const PeriodicCell& cell_;
  Bounds inner_;
  std::vector<std::pair<int, Bounds>> neighbours_;
};

}  // namespace trundle::mpi
