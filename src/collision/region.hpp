#pragma once

#include <optional>

#include "collision/pose.hpp"
#include "collision/shape.hpp"

namespace trundle {

/// A part of space: a box along the axes, or as much of a solid shape or closed mesh as lies in such a box.
class Region {
 public:
  explicit Region(const Bounds& box);
  /// The shape is a solid or a mesh.
  Region(Shape shape, const Pose& pose, const std::optional<Bounds>& cut);

  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// Empty for a plain box.
  [[nodiscard]] const std::optional<Shape>& shape() const { return shape_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  /// Exact for a plain box, and otherwise sampled, to about a thousandth of the bounds' volume.
  [[nodiscard]] double volume() const { return volume_; }
  /// The least side of the boxes round it, in the world's frame and in its own.
  [[nodiscard]] double thickness() const { return thickness_; }
  [[nodiscard]] bool is_plain_box() const { return !shape_; }
  /// False for a mesh with holes, whose inside is not defined.
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  /// True if the sphere lies wholly in the shape. The bounds are left to the caller.
  [[nodiscard]] bool shape_holds(const Vec3& centre, double radius) const;
  [[nodiscard]] bool holds(const Vec3& point) const {
    return bounds_.holds(point) && (!shape_ || shape_holds(point, 0));
  }
  /// The share of a sphere's volume that lies inside. It is exact for a box or a sphere, and else right to
  /// about 0.02.
  [[nodiscard]] double share_of(const Vec3& centre, double radius) const;

  /// As much of it as lies in `box`.
  [[nodiscard]] Region cut_to(const Bounds& box) const;

 private:
  void survey();

  Bounds bounds_;
  std::optional<Bounds> cut_;
  std::optional<Shape> shape_;
  Pose pose_;
  double volume_ = 0, thickness_ = 0;
  bool is_closed_ = true;
};

/// Halton's points, from index 1 on, fill a box more evenly than random ones.
Vec3 even_point(const Bounds& box, int index);

}  // namespace trundle
