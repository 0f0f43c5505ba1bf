#include "backends/cpu/foothold.hpp"

namespace trundle {

// Each of these two chooses the face and its kind, and returns how far the sphere may go from the anchor.

double Foothold::leeway_on_mesh(const MeshView& mesh, double radius, std::span<const Face> faces) {
  const MeshView::Probe probe = mesh.probe(anchor_, radius);
  const double size = 1 / mesh.scale;
  float least = std::numeric_limits<float>::infinity();
  for (const Face& face : faces) {
    const float own = mesh.heights(face.index, probe).distance_squared();
    face_.index = own < least ? face.index : face_.index;
    least = min(least, own);
  }
  point_ = mesh.triangles[face_.index][0];
  normal_ = dot(anchor_ - point_, mesh.normals[face_.index]) < 0 ? -mesh.normals[face_.index]
                                                                 : mesh.normals[face_.index];
  const double distance = size * sqrt(least), clear = distance - radius;
  double alone = min(distance, -size * mesh.heights(face_.index, probe).beyond_edges);
  const auto is_flush = [&](const Vec3& corner) {
    return abs(dot(corner - point_, normal_)) <= 1e-10 * radius;
  };
  for (const Face& face : faces) {
    const MeshView::Heights other = mesh.heights(face.index, probe);
    if (face.index == face_.index || size * size * other.distance_squared() >= square(radius + alone))
      continue;
    // A flush neighbour counts for nothing as long as the sphere is not over it.
    const bool merges = std::ranges::all_of(mesh.triangles[face.index], is_flush);
    alone = min(alone, merges ? size * other.beyond_edges - 1e-3 * radius
                              : size * sqrt(other.distance_squared()) - radius);
  }
  kind_ = clear >= alone ? Kind::kClear : Kind::kFlat;
  return max(clear, alone) - 2 * MeshView::kRounding * (size + distance);
}

double Foothold::leeway_on_shape(double radius, std::span<const Face> faces) {
  double least = kInfinity, second = kInfinity;
  for (const Face& face : faces) {
    const double own = least_distance(*shape_, face.index, anchor_);
    second = min(second, max(least, own));
    face_.index = own < least ? face.index : face_.index;
    least = min(least, own);
  }
  const auto* plane = std::get_if<PlaneShape>(shape_);
  if (plane != nullptr) normal_ = plane->normal;
  // It saves more to leave a curved face alone for a while than to have it for good.
  kind_ = plane != nullptr ? Kind::kFlat : least > 1.05 * radius ? Kind::kClear : Kind::kOther;
  return (kind_ == Kind::kClear ? least : second) - (1 + 1e-6) * radius;
}

[[gnu::noinline, gnu::flatten]] bool Foothold::renew(Vec3 local, double radius, const Face* faces) {
  constexpr double kLeastLeewayInRadii = 0.002;
  constexpr int kLongestWait = 15;
  if (waits_ > 0) {
    --waits_;
    return false;
  }
  anchor_ = local;
  const std::span own(faces + first_face_, faces_);
  const MeshView* mesh = mesh_of(*shape_);
  const double leeway = mesh != nullptr ? leeway_on_mesh(*mesh, radius, own) : leeway_on_shape(radius, own);
  const bool is_worth_it = leeway > kLeastLeewayInRadii * radius;
  leeway_squared_ = is_worth_it ? square(leeway) : 0;
  waits_ = last_wait_ =
      static_cast<std::uint8_t>(is_worth_it ? 0 : std::min(2 * last_wait_ + 1, kLongestWait));
  return is_worth_it;
}

}  // namespace trundle
