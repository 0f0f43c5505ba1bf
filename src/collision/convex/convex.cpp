#include "collision/convex/convex.hpp"

#include <algorithm>

#include "core/math/matrix3.hpp"

namespace trundle {
namespace {

double sign(double x) { return x < 0 ? -1 : 1; }

}  // namespace

Nearest nearest_on(const Shape& shape, std::uint32_t face, const Pose& pose, const Vec3& point) {
  const Nearest local = nearest_on(shape, face, pose.to_local(point));
  return {pose.to_world(local.point), pose.direction_to_world(local.normal), local.distance};
}

void Polygon::clip(const Vec3& point, const Vec3& inward) {
  const auto height = [&](const Vec3& corner) { return dot(corner - point, inward); };
  if (std::ranges::all_of(corners(), [&](const Vec3& corner) { return height(corner) >= 0; })) return;
  const Polygon whole = *this;
  size_ = 0;
  Vec3 from = whole.corners().back();
  for (const Vec3& to : whole.corners()) {
    const double before = height(from), after = height(to);
    if ((before < 0) != (after < 0)) add(from + (before / (before - after)) * (to - from));
    if (after >= 0) add(to);
    from = to;
  }
}

bool Convex::describes(const Shape& shape) {
  if (const auto* box = std::get_if<BoxShape>(&shape)) return !box->inside;
  if (const auto* cylinder = std::get_if<CylinderShape>(&shape)) return !cylinder->inside;
  return !std::holds_alternative<PlaneShape>(shape) && !std::holds_alternative<SphereShape>(shape) &&
         !std::holds_alternative<TerrainShape>(shape);
}

Convex::Convex(const Shape& shape, std::uint32_t face, const Pose& pose)
    : shape_(&shape), face_(face), pose_(pose), kind_(Kind::kTriangle), centre_(pose.position) {
  if (const auto* mesh = std::get_if<MeshShape>(&shape)) {
    const Triangle& triangle = mesh->mesh->triangles()[face];
    for (std::size_t i = 0; i < 3; ++i) {
      corners_[corner_count_++] = pose.to_world(triangle[i]);
      axes_[i] = pose.direction_to_world(normalized(triangle[(i + 1) % 3] - triangle[i]));
    }
    centre_ = (corners_[0] + corners_[1] + corners_[2]) / 3.0;
    normal_ = normalized(cross(axes_[0], axes_[1]));
    return;
  }
  const Matrix3 axes = transposed(matrix_of(pose.rotation));
  axes_ = {axes.x, axes.y, axes.z};
  if (const auto* cylinder = std::get_if<CylinderShape>(&shape)) {
    kind_ = Kind::kCylinder;
    half_ = {cylinder->radius, cylinder->radius, cylinder->half_length};
    return;
  }
  if (!std::holds_alternative<BoxShape>(shape)) {
    const auto* capsule = std::get_if<CapsuleShape>(&shape);
    kind_ = capsule != nullptr                         ? Kind::kCapsule
            : std::holds_alternative<ConeShape>(shape) ? Kind::kCone
                                                       : Kind::kEllipsoid;
    half_ = capsule != nullptr ? Vec3{capsule->radius, capsule->radius, capsule->half_length}
                               : bounds_of(shape).high;
    return;
  }
  kind_ = Kind::kBox;
  half_ = std::get<BoxShape>(shape).half_size;
  const Vec3 x = half_.x * axes.x, y = half_.y * axes.y, z = half_.z * axes.z;
  for (const Vec3& across : {x + y, x - y, y - x, -x - y}) {
    corners_[corner_count_++] = centre_ + (across + z);
    corners_[corner_count_++] = centre_ + (across - z);
  }
}

std::span<const Vec3> Convex::face_normals() const {
  if (kind_ < Kind::kTriangle) return edge_directions();
  return kind_ == Kind::kTriangle ? std::span(&normal_, 1) : std::span(&axis(), has_rim() ? 1 : 0);
}

std::span<const Vec3> Convex::edge_directions() const {
  return std::span<const Vec3>(axes_).last(is_cylinder() ? 1 : 3);
}

double Convex::top(const Vec3& direction) const {
  if (kind_ >= Kind::kTriangle) {
    if (is_curved()) return dot(support_of_curved(direction), direction);
    return std::max({dot(corners_[0], direction), dot(corners_[1], direction), dot(corners_[2], direction)});
  }
  const double x = half_.x * dot(axes_[0], direction), y = half_.y * dot(axes_[1], direction);
  const double across = is_cylinder() ? sqrt(x * x + y * y) : abs(x) + abs(y);
  return dot(centre_, direction) + across + half_.z * abs(dot(axes_[2], direction));
}

Vec3 Convex::support(const Vec3& direction) const {
  if (is_cylinder())
    return centre_ + (sign(dot(axis(), direction)) * half_.z) * axis() + spoke_toward(direction);
  if (is_curved()) return support_of_curved(direction);
  return std::ranges::max(corners(), {}, [&](const Vec3& corner) { return dot(corner, direction); });
}

Vec3 Convex::support_of_curved(const Vec3& direction) const {
  if (kind_ == Kind::kCapsule)
    return centre_ + sign(dot(axis(), direction)) * half_axis(2) + radius() * direction;
  if (kind_ == Kind::kCone) {
    const Vec3 rim = spoke_toward(direction) - half_axis(2);
    return centre_ + (dot(rim - half_axis(2), direction) > 0 ? rim : half_axis(2));
  }
  const Matrix3 axes{half_axis(0), half_axis(1), half_axis(2)};
  return centre_ + axes.mix_of_rows(normalized(axes * direction));
}

Polygon Convex::round_end(double side) const {
  Polygon face(side * axis());
  const Vec3 middle = centre_ + half_.z * face.normal;
  const double widening = 1 / std::cos(kPi / kRimPoints);
  for (std::size_t i = 0; i < kRimPoints; ++i)
    face.add(middle + widening * spoke(side > 0 ? i : kRimPoints - 1 - i));
  return face;
}

Polygon Convex::facing_of_curved(const Vec3& direction) const {
  if (kind_ == Kind::kCapsule) {
    Polygon line(direction);
    for (const double end : {-1.0, 1.0}) line.add(centre_ + end * half_axis(2) + radius() * direction);
    return line;
  }
  const Vec3 outward = spoke_toward(direction);
  Polygon line(normalized((2 * half_.z / radius()) * outward + radius() * axis()));
  if (-dot(axis(), direction) > dot(line.normal, direction)) return round_end(-1);
  line.add(centre_ + outward - half_axis(2));
  line.add(centre_ + half_axis(2));
  return line;
}

double Convex::rounding() const {
  if (kind_ != Kind::kEllipsoid) return kind_ == Kind::kCapsule ? radius() : 0;
  return square(std::min({half_.x, half_.y, half_.z})) / std::max({half_.x, half_.y, half_.z});
}

double Convex::rolling_radius(const Vec3& outward) const {
  if (kind_ == Kind::kBox || kind_ == Kind::kTriangle) return 0;
  if (kind_ == Kind::kCapsule) return radius();
  // The geometric mean of the two radii of curvature, as Hertz's law takes it.
  if (kind_ == Kind::kEllipsoid)
    return half_.x * half_.y * half_.z /
           length_squared(Matrix3{half_axis(0), half_axis(1), half_axis(2)} * outward);
  const double rise = dot(axis(), outward);
  if (square(rise) >= 1 - 1e-8) return 0;
  if (is_cylinder()) return radius();
  // A cone that lies on its side is loaded near its centre of mass, where it is three quarters as wide.
  const double of_side = radius() / std::hypot(radius(), 2 * half_.z);
  if (abs(rise - of_side) < 1e-3) return 0.75 * radius() / sqrt(1 - square(of_side));
  return rise < of_side ? radius() : 0;
}

Polygon Convex::facing(const Vec3& direction) const {
  if (kind_ >= Kind::kTriangle) {
    if (is_curved()) return facing_of_curved(direction);
    const bool front = dot(normal_, direction) >= 0;
    Polygon triangle(front ? normal_ : -normal_);
    for (std::size_t i = 0; i < 3; ++i) triangle.add(corners_[front ? i : 2 - i]);
    return triangle;
  }
  if (is_cylinder() && square(dot(axis(), direction)) < 0.5) {
    const Vec3 outward = spoke_toward(direction);
    Polygon line(outward / radius());
    for (const double end : {-half_.z, half_.z}) line.add(centre_ + outward + end * axis());
    return line;
  }
  std::size_t k = 2;
  for (std::size_t other = 0; other < 2 && !is_cylinder(); ++other) {
    if (abs(dot(axes_[other], direction)) > abs(dot(axes_[k], direction))) k = other;
  }
  const double side = sign(dot(axes_[k], direction));
  if (is_cylinder()) return round_end(side);
  Polygon face(side * axes_[k]);
  const Vec3 middle = centre_ + half_[k] * face.normal;
  const Vec3 u = (side * half_[(k + 1) % 3]) * axes_[(k + 1) % 3],
             v = half_[(k + 2) % 3] * axes_[(k + 2) % 3];
  for (const Vec3& across : {u + v, v - u, -u - v, u - v}) face.add(middle + across);
  return face;
}

Nearest Convex::nearest(const Vec3& point) const { return nearest_on(*shape_, face_, pose_, point); }

Vec3 Convex::spoke_toward(const Vec3& direction) const {
  const double x = dot(axes_[0], direction), y = dot(axes_[1], direction), size = sqrt(x * x + y * y);
  return size > 0 ? (radius() / size) * (x * axes_[0] + y * axes_[1]) : spoke(0);
}

Vec3 Convex::spoke(std::size_t index) const {
  constexpr double kRoot = std::numbers::sqrt3 / 2;
  constexpr std::array<double, kRimPoints> kCosines{1,  kRoot,  0.5,  0, -0.5, -kRoot,
                                                    -1, -kRoot, -0.5, 0, 0.5,  kRoot};
  return radius() * (kCosines[index] * axes_[0] + kCosines[(index + 9) % kRimPoints] * axes_[1]);
}

}  // namespace trundle
