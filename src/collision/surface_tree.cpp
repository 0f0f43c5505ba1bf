#include "collision/surface_tree.hpp"

#include <algorithm>

namespace trundle {

SurfaceTree::SurfaceTree(std::span<const Bounds> boxes, const PeriodicCell& cell) : cell_(cell) {
  constexpr std::size_t kFewestInTree = 8;
  const bool are_few = boxes.size() < kFewestInTree + std::ranges::count_if(boxes, &Bounds::empty);
  std::vector<std::uint32_t> bounded;
  for (std::uint32_t k = 0; k < boxes.size(); ++k)
    (are_few || boxes[k].empty() ? always_ : bounded).push_back(k);
  if (are_few) return;
  build(bounded, boxes);
  refit([&](std::uint32_t k, Bounds& box) { box = boxes[k]; });
}

void SurfaceTree::build(std::span<std::uint32_t> shapes, std::span<const Bounds> boxes) {
  const std::size_t index = nodes_.size(), half = shapes.size() / 2;
  nodes_.push_back({.shape = shapes[0]});
  if (half > 0) {
    const auto twice_middle = [&](std::uint32_t k) { return boxes[k].low + boxes[k].high; };
    Bounds spread;
    for (const std::uint32_t k : shapes) spread.include(twice_middle(k));
    const Vec3 size = spread.size();
    const std::size_t axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::nth_element(shapes, shapes.subspan(half).begin(), {},
                             [&](std::uint32_t k) { return twice_middle(k)[axis]; });
    build(shapes.first(half), boxes);
    build(shapes.subspan(half), boxes);
  }
  nodes_[index].after = static_cast<std::uint32_t>(nodes_.size());
}

std::span<const std::uint32_t> SurfaceTree::search(const Vec3& point, double reach) const {
  thread_local std::vector<std::uint32_t> of_this_thread;
  std::vector<std::uint32_t>& found = of_this_thread;
  found = always_;
  const double padded = reach + 1e-9 * (reach + length(point));
  const bool repeats = cell_.repeats();
  for (std::size_t k = 0; k < nodes_.size();) {
    const auto& [box, after, shape] = nodes_[k];
    const bool is_near = repeats ? may_meet(box, {point, point}, cell_, padded)
                                 : length_squared(point - box.clamp(point)) <= square(padded);
    if (is_near && after == k + 1) found.push_back(shape);
    k = is_near ? k + 1 : after;
  }
  std::ranges::sort(found);
  return found;
}

Bounds solid_bounds(const Shape& shape, const Pose& pose) {
  return is_endless(shape) || std::holds_alternative<TerrainShape>(shape) ? Bounds{} : bounds_of(shape, pose);
}

}  // namespace trundle
