#pragma once

#include "collision/collide.hpp"

namespace trundle {

/// Of the faces of one copy of one surface that are listed for a sphere, the only one that can give it a
/// contact until it has moved some way over them. It saves time and changes no bit, so checkpoints leave it
/// out.
class Foothold {
 public:
  /// The surface's shape and pose must stay where they are.
  Foothold(const Face& first, std::uint32_t first_face, const Shape& shape, const Pose& pose, bool may_turn)
      : face_(first),
        pose_(&pose),
        may_turn_(may_turn || pose.is_turned()),
        shape_(&shape),
        first_face_(first_face) {}
  void add_face() { ++faces_; }

  /// Only its surface and shift are of use to a caller.
  [[nodiscard]] const Face& face() const { return face_; }

  /// False if several faces may count. Otherwise, if one touches, sets `depth` and `normal` as `collide`
  /// would, and else leaves them. `faces` are those of the sphere's block.
  bool touch(const Vec3& centre, double radius, const Face* faces, double& depth, Vec3& normal) {
    const Vec3 local =
        may_turn_ ? pose_->to_local(centre + face_.shift) : centre + face_.shift - pose_->position;
    if (!(length_squared(local - anchor_) < leeway_squared_) && !renew(local, radius, faces)) return false;
    if (kind_ == Kind::kClear) return true;
    if (kind_ == Kind::kOther) [[unlikely]] {
      const Nearest nearest = nearest_on(*shape_, face_.index, local);
      take(nearest.distance, nearest.normal, radius, depth, normal);
    } else {
      take(dot(local - point_, normal_), normal_, radius, depth, normal);
    }
    return true;
  }

 private:
  enum class Kind : std::uint8_t { kClear, kFlat, kOther };

  void take(double distance, const Vec3& own_normal, double radius, double& depth, Vec3& normal) const {
    if (distance >= radius) return;
    depth = radius - distance;
    normal = may_turn_ ? pose_->direction_to_world(own_normal) : own_normal;
  }
  bool renew(Vec3 local, double radius, const Face* faces);
  double leeway_on_mesh(const MeshView& mesh, double radius, std::span<const Face> faces);
  double leeway_on_shape(double radius, std::span<const Face> faces);

  Vec3 anchor_{};  // This and the next three are in the surface's frame.
  double leeway_squared_ = 0;
  Vec3 point_{}, normal_{};  // Of a flat face.
  Face face_;
  const Pose* pose_;
  bool may_turn_;
  Kind kind_ = Kind::kClear;
  std::uint8_t waits_ = 0, last_wait_ = 0;  // Steps until it is sought again, after a failure.
  const Shape* shape_;
  std::uint32_t first_face_, faces_ = 0;
};

}  // namespace trundle
