#pragma once

#include <span>

#include "collision/pose.hpp"
#include "collision/shape.hpp"

namespace trundle {

/// A flat convex polygon, anticlockwise round its normal; or, with two corners, a line along a round side.
class Polygon {
 public:
  explicit Polygon(const Vec3& outward) : normal(outward) {}

  Vec3 normal;

  [[nodiscard]] std::span<const Vec3> corners() const { return {corners_.data(), size_}; }
  [[nodiscard]] bool is_line() const { return size_ == 2; }
  void add(const Vec3& corner) {
    if (size_ < corners_.size()) corners_[size_++] = corner;
  }

  /// Cuts off what lies behind the plane through `point` with the normal `inward`.
  void clip(const Vec3& point, const Vec3& inward);

 private:
  std::array<Vec3, 26> corners_;  // Room for one cylinder's end clipped by another's.
  std::size_t size_ = 0;
};

/// A solid box, cylinder, capsule, cone or ellipsoid, or one triangle of a mesh, where it stands.
class Convex {
 public:
  enum class Kind { kBox, kCylinder, kTriangle, kCapsule, kCone, kEllipsoid };
  /// A cylinder's end rests on this many points.
  static constexpr std::size_t kRimPoints = 12;

  /// True if the shape's faces are of these kinds.
  static bool describes(const Shape& shape);
  /// The shape must outlive this.
  Convex(const Shape& shape, std::uint32_t face, const Pose& pose);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is_cylinder() const { return kind_ == Kind::kCylinder; }
  /// A capsule, a cone or an ellipsoid, which no short list of axes is sure to part from another shape.
  [[nodiscard]] bool is_curved() const { return kind_ > Kind::kTriangle; }
  [[nodiscard]] bool has_rim() const { return is_cylinder() || kind_ == Kind::kCone; }
  [[nodiscard]] const Vec3& centre() const { return centre_; }
  /// The next three are for what is round.
  [[nodiscard]] const Vec3& axis() const { return axes_[2]; }
  [[nodiscard]] double radius() const { return half_.x; }
  [[nodiscard]] double half_length() const { return half_.z; }

  /// These two are of length 1, and each stands for its opposite too. A cylinder's edge is its side.
  [[nodiscard]] std::span<const Vec3> face_normals() const;
  [[nodiscard]] std::span<const Vec3> edge_directions() const;
  /// None for what is round.
  [[nodiscard]] std::span<const Vec3> corners() const { return {corners_.data(), corner_count_}; }

  /// The highest dot(point, direction) of any of its points, and a point that has it.
  [[nodiscard]] double top(const Vec3& direction) const;
  [[nodiscard]] Vec3 support(const Vec3& direction) const;
  /// The face, or line along a round side, that looks most nearly in a direction. A round end is given as a
  /// polygon that just holds it. Not for an ellipsoid.
  [[nodiscard]] Polygon facing(const Vec3& direction) const;
  [[nodiscard]] Nearest nearest(const Vec3& point) const;
  /// The radius of a ball that can roll all round its inside and reach every point of it; 0 if it has edges.
  [[nodiscard]] double rounding() const;
  /// The radius on which it rolls where it looks in a direction: 0 on a face, a straight edge or a corner.
  [[nodiscard]] double rolling_radius(const Vec3& outward) const;
  /// From the centre of an ellipsoid to the end of one of its axes.
  [[nodiscard]] Vec3 half_axis(std::size_t index) const { return half_[index] * axes_[index]; }

  /// From a cylinder's axis to its side, as nearly as can be in a direction.
  [[nodiscard]] Vec3 spoke_toward(const Vec3& direction) const;
  /// From a cylinder's axis to one of the points on which its end rests.
  [[nodiscard]] Vec3 spoke(std::size_t index) const;

 private:
  [[nodiscard]] Vec3 support_of_curved(const Vec3& direction) const;
  [[nodiscard]] Polygon facing_of_curved(const Vec3& direction) const;
  [[nodiscard]] Polygon round_end(double side) const;

  const Shape* shape_;
  std::uint32_t face_;
  Pose pose_;
  Kind kind_;
  Vec3 centre_{}, half_{};
  std::array<Vec3, 3> axes_;  // A triangle's edges.
  Vec3 normal_{};             // A triangle's.
  std::array<Vec3, 8> corners_;
  std::size_t corner_count_ = 0;
};

/// The nearest place on a face of a shape that stands at `pose`, in the frame of the pose and the point.
Nearest nearest_on(const Shape& shape, std::uint32_t face, const Pose& pose, const Vec3& point);

/// Of length 1, and square to the unit vector `a`.
inline Vec3 any_perpendicular(const Vec3& a) {
  // Duff and others (2017), with no root.
  const double sign = a.z < 0 ? -1 : 1, scale = -1 / (sign + a.z);
  return {1 + sign * scale * a.x * a.x, sign * scale * a.x * a.y, -sign * a.x};
}

}  // namespace trundle
