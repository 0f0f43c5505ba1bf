#include "solvers/rigid/joint_frames.hpp"

#include "core/math/matrix3.hpp"

namespace trundle::rigid {

namespace {

// For each kind of joint, the free coordinates and then the locked ones.
constexpr std::array<std::array<std::uint8_t, 6>, 5> kAxes{
    {{5, 0, 1, 2, 3, 4}, {2, 0, 1, 3, 4, 5}, {3, 4, 5, 0, 1, 2}, {5, 3, 0, 1, 2, 4}, {0, 1, 2, 3, 4, 5}}};
constexpr std::array<std::size_t, 5> kFreeAxes{1, 1, 3, 2, 0};

double unwound(double angle, double near) {
  return angle + 2 * kPi * std::nearbyint((near - angle) / (2 * kPi));
}

// The first axis is fixed in the first side and the second in the second, and the angle between them is
// locked.
void place_universal(const Joint& joint, const Matrix3& axes, const Quaternion& second, const Three& near,
                     JointPlacement& at) {
  const Vec3 other = rotate(second, joint.second_axis), beside = rotate(second, Vec3{0, 1, 0});
  const double cosine = dot(axes.z, other), sine = sqrt(1 - square(cosine));
  const Vec3 normal = cross(axes.z, other) / sine;
  at.directions[5] = (axes.z - cosine * other) / square(sine);
  at.directions[3] = (other - cosine * axes.z) / square(sine);
  at.directions[4] = normal;
  at.coordinates[5] = unwound(joint.start + std::atan2(-dot(normal, axes.x), dot(normal, axes.y)), near[0]);
  at.coordinates[3] = unwound(std::atan2(-dot(normal, cross(other, beside)), dot(normal, beside)), near[1]);
  at.coordinates[4] = (joint.second_axis.z - cosine) / sine;
}

}  // namespace

std::span<const std::uint8_t> free_axes(JointType type) {
  const auto k = static_cast<std::size_t>(type);
  return std::span(kAxes[k]).first(kFreeAxes[k]);
}

std::span<const std::uint8_t> locked_axes(JointType type) {
  const auto k = static_cast<std::size_t>(type);
  return std::span(kAxes[k]).subspan(kFreeAxes[k]);
}

JointPlacement place_joint(const Joint& joint, const std::array<Pose, 2>& frames, const Three& near) {
  const Matrix3 axes = transposed(matrix_of(frames[0].rotation));
  const Vec3 offset = axes * (frames[1].position - frames[0].position);
  JointPlacement at{
      frames[1].position, {axes.x, axes.y, axes.z, axes.x, axes.y, axes.z}, {offset.x, offset.y, offset.z}};
  if (joint.type == JointType::kUniversal) {
    place_universal(joint, axes, frames[1].rotation, near, at);
    return at;
  }
  const auto [w, v] = inverse(frames[0].rotation) * frames[1].rotation;
  Vec3 angles = std::copysign(2.0, w) * v;
  if (joint.type == JointType::kHinge) {
    angles = {2 * (w * v.x - v.y * v.z), 2 * (w * v.y + v.x * v.z),
              unwound(joint.start + 2 * std::atan2(v.z, w), near[0])};
  } else if (joint.type == JointType::kSlider) {
    at.coordinates[2] += joint.start;
  } else if (const double sine = length(v); joint.type == JointType::kBall && sine > 0) {
    angles = (std::atan2(sine, abs(w)) / sine) * angles;
  }
  at.coordinates[3] = angles.x;
  at.coordinates[4] = angles.y;
  at.coordinates[5] = angles.z;
  return at;
}

Quaternion frame_along(const Vec3& axis, const Vec3& beside) {
  const Vec3 swing{-axis.y, axis.x, 0};
  const double sine = length(swing);
  const Quaternion tilt = rotation_by(std::atan2(sine, axis.z) * (sine > 0 ? swing / sine : Vec3{1, 0, 0}));
  const Vec3 seen = rotate(inverse(tilt), beside);
  return tilt * rotation_by({0, 0, std::atan2(seen.y, seen.x)});
}

}  // namespace trundle::rigid
