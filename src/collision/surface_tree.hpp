#pragma once

#include <span>

#include "collision/periodic_cell.hpp"
#include "collision/shape.hpp"

namespace trundle {

/// A tree of boxes round placed shapes, which finds those near a point without looking at the rest.
class SurfaceTree {
 public:
  SurfaceTree() = default;
  /// Takes each shape's `solid_bounds`.
  SurfaceTree(std::span<const Bounds> boxes, const PeriodicCell& cell);

  /// Follows shapes that have moved. `update(index, box)` sets a shape's box anew, if need be.
  template <class Update>
  void refit(const Update& update) {
    for (std::size_t k = nodes_.size(); k-- > 0;) {
      Node& node = nodes_[k];
      if (node.after == k + 1) {
        update(node.shape, node.box);
      } else {
        node.box = nodes_[k + 1].box;
        node.box.include(nodes_[nodes_[k + 1].after].box);
      }
    }
  }

  /// In ascending order, at least the shapes of which a periodic copy comes within `reach` of `point`. Valid
  /// until this thread's next search.
  [[nodiscard]] std::span<const std::uint32_t> near(const Vec3& point, double reach) const {
    return nodes_.empty() ? always_ : search(point, reach);
  }

 private:
  /// Parents come first, so a search goes on to the next node, or jumps to `after`.
  struct Node {
    Bounds box;
    std::uint32_t after = 0, shape = 0;
  };

  void build(std::span<std::uint32_t> shapes, std::span<const Bounds> boxes);
  [[nodiscard]] std::span<const std::uint32_t> search(const Vec3& point, double reach) const;

  PeriodicCell cell_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> always_;  // Those with no bounds, or all if they are few.
};

/// Round all that a sphere can touch or be inside of. Empty if that has no end.
Bounds solid_bounds(const Shape& shape, const Pose& pose);

/// True if the gap between two boxes, or their periodic copies, is at most `reach`.
inline bool may_meet(const Bounds& a, const Bounds& b, const PeriodicCell& cell, double reach) {
  const Vec3 offset = cell.shortest(0.5 * (a.low + a.high - b.low - b.high)),
             half = 0.5 * (a.size() + b.size());
  return length_squared(offset - Bounds{-half, half}.clamp(offset)) <= square(reach);
}

}  // namespace trundle
